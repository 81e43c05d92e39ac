"""A Nav2 robot whose every fault a test can switch on. Its world looks the same from everywhere."""

import math
import queue
import random
from array import array
from collections import deque
from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np
from rclpy.action import GoalResponse
from rclpy.qos import QoSProfile, ReliabilityPolicy
from recordings import blobs, header
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from scoa_ros.geometry.camera import Camera
from scoa_ros.geometry.grid import LETHAL, Grid, Scan
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.mapping.occupancy import inflated
from scoa_ros.nodes.actions import Actions
from scoa_ros.nodes.base import LATCHED
from scoa_ros.nodes.sensors import Sensors, _link
from scoa_ros.nodes.wire import TFMessage
from scoa_ros.perception.panorama import looking

TICK = 0.05
WORLD = blobs()
CAMERA = Camera.pinhole(160, 120, math.radians(105))
RIG = [f"rig{number}" for number in range(4)]
BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
HALL = inflated(
    Grid(np.pad(np.zeros((320, 320)), 1, constant_values=LETHAL), 0.05, Pose(-8, -8, 0))
)


@dataclass
class Faults:
    dropped: float = 0.0
    """The share of pictures."""
    late: int = 0
    """Ticks that a picture takes to arrive."""
    shuffled: bool = False
    camera_clock: float | None = 0.0
    """Seconds ahead of the base's, or None for stamps of zero."""
    flicker: float = 0.0
    silent: set = field(default_factory=set)
    """Of "camera", "odom" and "map", which is the transform from there."""
    clock_rate: float = 1.0
    rejects: int = 0
    aborts: int = 0
    spins_left: float = math.inf
    spin_gain: float = 1.0
    stops_short: float = 0.0
    """The share of the way."""
    drive_ticks: int = 4


class Puppet:
    def __init__(self, node):
        self.node, self.faults, self.random = node, Faults(), random.Random(0)
        self.pose, self.map_from_odom, self.seconds = Pose(0, 0, 3), Pose(1, -2, 0.7), 0.0
        self.spins, self.drives, self.ticks = [], [], 0
        self.chores, self.queue, self.costmap = queue.SimpleQueue(), deque(), HALL
        self.sensors, self.cameras = Sensors(node), ["eye"]
        self.publisher = cache(self._publisher)
        tell = self.sensors._tf.publish
        self.sensors._tf.publish = lambda message: tell(
            TFMessage(transforms=message.transforms["map" in self.faults.silent :])
        )
        self.start_nav2()
        for name, yaw in {
            "eye": 0,
            "sphere": 0,
            **{n: i * math.pi / 2 for i, n in enumerate(RIG)},
        }.items():
            # Each has a latched publisher of its own, and names its body frame with a slash.
            mount = Pose(0.05, 0, yaw).matrix
            mount[2, 3] = 0.5
            link = _link(header(0, "").stamp, "/base_link", f"/{name}", mount)
            node.create_publisher(TFMessage, "tf_static", LATCHED).publish(
                TFMessage(transforms=[link])
            )
            info = CameraInfo(width=CAMERA.width, height=CAMERA.height, k=CAMERA.matrix.ravel())
            if name != "sphere":
                self.publisher(CameraInfo, f"{name}/camera_info", "latched").publish(info)
        node.create_timer(TICK, self.tick)

    def _publisher(self, kind, topic, qos):
        return self.node.create_publisher(kind, topic, LATCHED if qos == "latched" else BEST_EFFORT)

    def start_nav2(self):
        def admit(_):
            self.faults.rejects -= (rejected := self.faults.rejects > 0)
            return GoalResponse.REJECT if rejected else GoalResponse.ACCEPT

        self.actions = Actions(self.node, self.drive, self.spin)
        for server in self.actions.servers:
            server.register_goal_callback(admit)

    def restart_nav2(self):
        """It dies with its goal unanswered, and is back a second later."""

        def die():
            for server in self.actions.servers if self.actions else []:
                server.destroy()
            self.actions, self.back_at = None, self.ticks + 20

        self.chores.put(die)

    def reset_odometry(self):
        self.chores.put(lambda: setattr(self, "map_from_odom", self.pose))

    def shift_clock(self, seconds):
        self.chores.put(lambda: setattr(self, "seconds", max(self.seconds + seconds, 0)))

    def drive(self, goal):
        self.drives.append(goal)
        self.faults.aborts -= (aborted := self.faults.aborts > 0)
        way = (goal.point - self.pose.point) * (1 - self.faults.stops_short)

        def move(ticks):
            for _ in range(ticks):
                self.pose = Pose.at(self.pose.point + way / ticks, goal.yaw)
                self.seconds += length_of(way) / 0.3 / ticks
                yield

        return None if aborted else move(self.faults.drive_ticks)

    def spin(self, angle):
        self.spins.append(angle)
        self.faults.spins_left -= 1

        def move():
            for _ in range(2):
                self.pose = self.pose.then(Pose(0, 0, angle * self.faults.spin_gain / 2))
                yield

        return None if self.faults.spins_left < 0 else move()

    def tick(self):
        while not self.chores.empty():
            self.chores.get()()
        self.ticks, self.seconds = self.ticks + 1, self.seconds + TICK * self.faults.clock_rate
        if self.actions:
            self.actions.tick(self.publish)
            return
        self.publish(False)
        if self.ticks >= self.back_at:
            self.start_nav2()

    def publish(self, _):
        faults = self.faults
        sensors = self.sensors
        odometry = self.map_from_odom.inverse().then(self.pose)
        if "odom" not in faults.silent:
            sensors.place(self.seconds, self.map_from_odom, odometry)
            if self.ticks % 10 == 0:
                sensors.scan(Scan(odometry, np.radians(np.arange(360)), np.full(360, 3.0)))
                sensors.grid("global_costmap/costmap", self.costmap)
        stamp = 0 if faults.camera_clock is None else max(self.seconds + faults.camera_clock, 0)
        for name in self.cameras:
            if "camera" not in faults.silent and self.random.random() >= faults.dropped:
                delay = self.random.randint(0, faults.late) if faults.shuffled else faults.late
                self.queue.append(
                    (self.ticks + delay, name, header(stamp, f"/{name}"), self.pose.yaw)
                )
        for entry in [entry for entry in self.queue if entry[0] <= self.ticks]:
            self.queue.remove(entry)
            self.photograph(*entry[1:])

    def photograph(self, name, top, yaw):
        if name == "sphere":
            image = np.roll(WORLD.image, round(yaw / math.pi * len(WORLD.image)), axis=1)
            jpeg = array("B", cv2.imencode(".jpg", image[..., ::-1])[1].tobytes())
            message = CompressedImage(header=top, format="jpeg", data=jpeg)
            self.publisher(CompressedImage, "sphere/image/compressed", "").publish(message)
            return
        yaw += RIG.index(name) * math.pi / 2 if name in RIG else 0
        gain = 1 + self.faults.flicker * self.random.uniform(-1, 1)
        picture = cv2.convertScaleAbs(WORLD.view(yaw, 0, CAMERA), alpha=gain)
        size = {"header": top, "width": CAMERA.width, "height": CAMERA.height}
        for topic, encoding, pixels in ("image", "rgb8", picture), ("depth", "32FC1", _floor()):
            data = array("B", pixels.tobytes())
            message = Image(**size, encoding=encoding, step=pixels.strides[0], data=data)
            self.publisher(Image, f"{name}/{topic}", "").publish(message)


@cache
def _floor():
    """Depth as if the floor ended 1 m away all round, with another 1 m below it."""
    rays = CAMERA.rays() @ looking(0, 0)[:3, :3].T
    down = np.maximum(-rays[..., 2], 1e-3)
    return np.where(0.5 / down * length_of(rays) < 1, 0.5 / down, 1.5 / down).astype(np.float32)


def likeness(jpeg, yaw):
    """The correlation of a panorama with the world, and the share of the horizon that it shows."""
    seen = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    band = cv2.resize(seen, WORLD.image.shape[1::-1])[206:306]
    truth = np.roll(WORLD.image, round(yaw / math.pi * len(WORLD.image)), axis=1)[206:306]
    lit = band.max(axis=2).min(axis=0) > 20
    return np.corrcoef(band[:, lit].ravel(), truth[:, lit].ravel())[0, 1], lit.mean()
