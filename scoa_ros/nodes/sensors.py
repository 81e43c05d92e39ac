"""The simulated robot's clock, transforms, odometry, scan, camera and costmap, as ROS topics."""

import math
import time
from array import array
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from scoa_ros.arrays import Floats
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.base import LATCHED, ScoaNode
from scoa_ros.sim.body import BASE_FROM_OPTICAL, CAMERA, LIDAR_REACH, Body
from scoa_ros.sim.renderer import Renderer

BASE, OPTICAL = "base_link", "camera_optical_frame"
_PERIOD_MOVING, _PERIOD_COSTMAP = 0.5, 1.0
"""Seconds by the wall clock. Frames taken under way are few, since each takes long to render."""


class SimulatedSensors:
    def __init__(self, node: ScoaNode, body: Body) -> None:
        self._body, self._renderer = body, Renderer(body.house)
        self._clock = node.create_publisher(Clock, "clock", 10)
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._scans = node.create_publisher(LaserScan, "scan", 10)
        self._images = node.create_publisher(Image, "camera/image_raw", 2)
        self._infos = node.create_publisher(CameraInfo, "camera/camera_info", 2)
        self._costmaps = node.create_publisher(OccupancyGrid, "global_costmap/costmap", LATCHED)
        mount = _link(Time(), BASE, OPTICAL, BASE_FROM_OPTICAL)
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(
            TFMessage(transforms=[mount])
        )

        size: dict[str, Any] = {"width": CAMERA.width, "height": CAMERA.height}
        self._image = Image(**size, encoding="rgb8", step=3 * CAMERA.width)
        self._info = CameraInfo(**size, distortion_model="plumb_bob", k=CAMERA.matrix.ravel())
        self._rendered_at: Pose | None = None
        self._imaged = self._mapped = -math.inf

    def publish(self, *, moving: bool) -> None:
        body, now = self._body, time.monotonic()
        stamp = Time(sec=int(body.seconds), nanosec=int(body.seconds % 1 * 1e9))
        self._clock.publish(Clock(clock=stamp))
        links = [
            _link(stamp, "map", "odom", body.map_from_odom.matrix),
            _link(stamp, "odom", BASE, body.odometry.matrix),
        ]
        self._tf.publish(TFMessage(transforms=links))
        odometry = Odometry(header=links[1].header, child_frame_id=BASE)
        _fill(odometry.pose.pose.position, odometry.pose.pose.orientation, body.odometry.matrix)
        self._odometry.publish(odometry)
        self._scans.publish(self._scan(stamp))
        if moving or now - self._mapped > _PERIOD_COSTMAP:
            self._mapped = now
            self._costmaps.publish(self._costmap(stamp))
        if moving and now - self._imaged < _PERIOD_MOVING:
            return
        if self._rendered_at != body.pose:
            picture = self._renderer.render(CAMERA, body.pose.matrix @ BASE_FROM_OPTICAL)[0]
            self._image.data, self._rendered_at = array("B", picture.tobytes()), body.pose
        self._image.header = self._info.header = Header(stamp=stamp, frame_id=OPTICAL)
        self._images.publish(self._image)
        self._infos.publish(self._info)
        self._imaged = time.monotonic()

    def _scan(self, stamp: Time) -> LaserScan:
        scan = self._body.scan()
        return LaserScan(
            header=Header(stamp=stamp, frame_id=BASE),
            angle_min=float(scan.angles[0]),
            angle_max=float(scan.angles[-1]),
            angle_increment=float(scan.angles[1] - scan.angles[0]),
            range_max=LIDAR_REACH,
            ranges=array("f", scan.ranges.astype(np.float32).tobytes()),
        )

    def _costmap(self, stamp: Time) -> OccupancyGrid:
        grid = self._body.costmap()
        message = OccupancyGrid(header=Header(stamp=stamp, frame_id="map"))
        message.data, info = array("b", grid.cells.tobytes()), message.info
        info.resolution, (info.height, info.width) = grid.resolution, grid.cells.shape
        _fill(info.origin.position, info.origin.orientation, grid.origin.matrix)
        return message


def _link(stamp: Time, parent: str, child: str, matrix: Floats) -> TransformStamped:
    link = TransformStamped(header=Header(stamp=stamp, frame_id=parent), child_frame_id=child)
    _fill(link.transform.translation, link.transform.rotation, matrix)
    return link


def _fill(position: Any, turn: Any, matrix: Floats) -> None:
    position.x, position.y, position.z = matrix[:3, 3].tolist()
    turn.x, turn.y, turn.z, turn.w = Rotation.from_matrix(matrix[:3, :3]).as_quat().tolist()
