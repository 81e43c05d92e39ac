"""Gazebo in lockstep: it simulates only when asked, and draws only the sensors that are wanted.

This runs under Gazebo's own Python, which has its bindings and none of our packages. Its arguments
are a world file and the descriptor of a connection.
"""

import os
import sys
import time
from collections import deque
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from gz.msgs11.contacts_pb2 import Contacts
from gz.msgs11.image_pb2 import Image
from gz.msgs11.laserscan_pb2 import LaserScan
from gz.msgs11.odometry_pb2 import Odometry
from gz.msgs11.twist_pb2 import Twist
from gz.sim9 import TestFixture
from gz.transport14 import Node

_KINDS = {"camera/image_raw": Image, "scan": LaserScan, "dome": LaserScan}


def _stamp(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nsec * 1e-9)


def _placement(message: Any) -> tuple[float, ...]:
    at, turn = message.pose.position, message.pose.orientation
    return at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w


def serve(world: str, connection: Connection) -> None:
    fixture, node = TestFixture(world), Node()
    fixture.finalize()
    wheels, server = node.advertise("cmd_vel", Twist), fixture.server()
    tracks: dict[str, deque] = {name: deque(maxlen=200) for name in ("odom", "truth")}
    for name, track in tracks.items():
        node.subscribe(Odometry, name, track.append)
    touches: deque = deque(maxlen=1)
    node.subscribe(Contacts, "bumper", lambda message: touches.extend(message.contact))
    arrived: dict[str, Any] = {}
    watched: set[str] = set()
    now = 0.0

    def poses_at(stamp: float) -> dict[str, tuple[float, ...]]:
        return {
            name: _placement(min(list(track), key=lambda pose: abs(_stamp(pose) - stamp)))
            for name, track in tracks.items()
        }

    while True:
        speed, turn, steps, seconds, wanted = connection.recv()
        for topic in watched - wanted:
            node.unsubscribe(topic)
        for topic in wanted - watched:
            arrived.pop(topic, None)
            node.subscribe(_KINDS[topic], topic, partial(arrived.__setitem__, topic))
        watched, command = wanted, Twist()
        command.linear.x, command.angular.z = speed, turn
        wheels.publish(command)
        time.sleep(0.001)  # Messages pass through another thread, here and below.
        if not server.run(True, steps, False):
            return
        now, deadline = now + seconds, time.monotonic() + 5
        while not all(track and _stamp(track[-1]) > now - 0.025 for track in tracks.values()):
            if time.monotonic() > deadline:
                return
            time.sleep(0.001)
        readings = {}
        for topic in wanted & set(arrived):
            message = arrived.pop(topic)
            data = message.data if _KINDS[topic] is Image else list(message.ranges)
            readings[topic] = data, poses_at(_stamp(message))
        connection.send((poses_at(now), readings, bool(touches)))
        touches.clear()


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(sys.argv[1], Connection(int(sys.argv[2])))
    os._exit(0)  # Gazebo's renderer can hang as it unloads.
