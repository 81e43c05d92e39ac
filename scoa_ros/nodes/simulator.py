"""The simulator node: a robot in a generated house, for the real Nav2 or with a stand-in for it."""

import math
import time

from geometry_msgs.msg import Twist, TwistStamped

from scoa_ros.geometry.camera import Frame
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import ScoaNode, main
from scoa_ros.nodes.feeds import Feed
from scoa_ros.nodes.stage import Stage
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.sim.body import Body
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.eyes import photograph
from scoa_ros.sim.renderer import Renderer

_TICK = 0.025
_WATCHDOG = 0.5
"""Seconds without a command, after which the base stops."""


class SimulatorNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_simulator")
        settings = self.read_parameters(parameters.Simulator)
        episode = Episode.generate(settings.house, settings.hidden and clean_name(settings.hidden))
        body = episode.body()
        if settings.known_map:
            body.learn_map()
        renderer = Renderer(episode.house)

        def camera() -> Frame:
            return photograph(renderer, body.pose, body.odometry)

        stage = Stage(self, body, camera, episode, person=settings.person)
        if settings.nav2:
            self.every(_TICK, _Wheels(self, stage, body, settings.pace or 1).tick)
        else:
            stage.stand_in_for_nav2(settings.pace)


class _Wheels:
    """The base as Nav2 has it: commands come in on cmd_vel, and a map and obstacles go out."""

    def __init__(self, node: ScoaNode, stage: Stage, body: Body, pace: float) -> None:
        self._stage, self._body, self._pace = stage, body, pace
        self._commands = Feed(node, "", "cmd_vel", Twist, TwistStamped)
        self._ticks, self._moved = 0, -math.inf

    def tick(self) -> None:
        body, sensors, speeds = self._body, self._stage.sensors, (0.0, 0.0)
        if time.monotonic() - self._commands.arrived < _WATCHDOG:
            twist = getattr(command := self._commands.message, "twist", command)
            speeds = twist.linear.x, twist.angular.z
        # The clock waits while a picture is drawn, so a slow computer never makes the base deaf.
        body.roll(*speeds, _TICK * self._pace)
        self._moved = time.monotonic() if any(speeds) else self._moved
        sensors.place(body.seconds, body.map_from_odom, body.odometry)
        self._ticks += 1
        if self._ticks % 4 == 0:
            if time.monotonic() - self._moved < 0.2:
                body.sense()
            sensors.scan(body.scan())
            sensors.points(body.obstacles())
            self._stage.show(moving=time.monotonic() - self._moved < 0.08)
        if self._ticks % 40 == 1:
            sensors.grid("map", body.map())


def run() -> None:
    main(SimulatorNode)


if __name__ == "__main__":
    run()
