"""The topics of a make-believe Nav2 robot, for the simulator and the player."""

import math
from array import array
from functools import cache
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image, LaserScan, PointCloud2, PointField
from std_msgs.msg import Header

from scoa_ros.arrays import Floats
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, length_of
from scoa_ros.nodes.base import LATCHED, ScoaNode
from scoa_ros.nodes.wire import TFMessage

BASE, OPTICAL = "base_link", "camera_optical_frame"


class Sensors:
    """`place` comes first at each moment: it sets the stamp of the rest."""

    def __init__(self, node: ScoaNode) -> None:
        self._clock = node.create_publisher(Clock, "clock", 10)
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._static = node.create_publisher(TFMessage, "tf_static", LATCHED)
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._scans = node.create_publisher(LaserScan, "scan", 10)
        self._images = node.create_publisher(Image, "camera/image_raw", 2)
        self._infos = node.create_publisher(CameraInfo, "camera/camera_info", 2)
        self._publisher = cache(lambda kind, topic: node.create_publisher(kind, topic, LATCHED))
        self._frame: Frame | None = None
        self._mount, self._base, self._seconds = np.zeros((4, 4)), Pose(0, 0, 0), 0.0

    def place(self, seconds: float, map_from_odom: Pose, base: Pose) -> None:
        self._stamp = stamp = Time(sec=int(seconds), nanosec=int(seconds % 1 * 1e9))
        moved, elapsed = self._base.inverse().then(base), max(seconds - self._seconds, 1e-3)
        self._base, self._seconds = base, seconds
        self._clock.publish(Clock(clock=stamp))
        links = [
            _link(stamp, "map", "odom", map_from_odom.matrix),
            _link(stamp, "odom", BASE, base.matrix),
        ]
        self._tf.publish(TFMessage(transforms=links))
        odometry = Odometry(header=links[1].header, child_frame_id=BASE)
        _fill(odometry.pose.pose.position, odometry.pose.pose.orientation, base.matrix)
        twist = odometry.twist.twist
        twist.linear.x, twist.angular.z = moved.x / elapsed, moved.yaw / elapsed
        self._odometry.publish(odometry)

    def scan(self, scan: Scan) -> None:
        """As a lidar in the base's middle would have it, with a ray every degree."""
        points, ranges = self._base.inverse().place(scan.points), np.full(360, np.inf, np.float32)
        np.minimum.at(
            ranges, np.rint(np.degrees(angle_of(points))).astype(int) % 360, length_of(points)
        )
        header, step = Header(stamp=self._stamp, frame_id=BASE), math.tau / 360
        self._scans.publish(
            LaserScan(
                header=header,
                angle_max=359 * step,
                angle_increment=step,
                range_max=100.0,
                ranges=array("f", ranges.tobytes()),
            )
        )

    def picture(self, frame: Frame, mount: Floats) -> None:
        """`mount` is the base from the optical frame."""
        if frame is not self._frame:
            self._frame, camera = frame, frame.camera
            if not np.allclose(mount, self._mount, atol=1e-6):
                self._mount = mount
                self._static.publish(TFMessage(transforms=[_link(Time(), BASE, OPTICAL, mount)]))
            size: dict[str, Any] = {"width": camera.width, "height": camera.height}
            data = array("B", frame.image.tobytes())
            self._image = Image(**size, encoding="rgb8", step=3 * camera.width, data=data)
            model = "equidistant" if camera.fisheye else "rational_polynomial"
            self._info = CameraInfo(
                **size, k=camera.matrix.ravel(), distortion_model=model, d=camera.distortion
            )
        self._image.header = self._info.header = Header(stamp=self._stamp, frame_id=OPTICAL)
        self._images.publish(self._image)
        self._infos.publish(self._info)

    def points(self, points: Floats) -> None:
        """Obstacles round the base."""
        xyz = np.insert(points, 2, 0.5, axis=1).astype(np.float32)
        header = Header(stamp=self._stamp, frame_id=BASE)
        fields = [
            PointField(name=name, offset=4 * number, datatype=PointField.FLOAT32, count=1)
            for number, name in enumerate("xyz")
        ]
        size = {"height": 1, "width": len(xyz), "point_step": 12, "row_step": xyz.nbytes}
        cloud = PointCloud2(header=header, fields=fields, data=array("B", xyz.tobytes()), **size)
        self._publisher(PointCloud2, "points").publish(cloud)

    def grid(self, topic: str, grid: Grid) -> None:
        message = OccupancyGrid(header=Header(stamp=self._stamp, frame_id="map"))
        message.data, info = array("b", grid.cells.astype(np.int8).tobytes()), message.info
        info.resolution, (info.height, info.width) = grid.resolution, grid.cells.shape
        _fill(info.origin.position, info.origin.orientation, grid.origin.matrix)
        self._publisher(OccupancyGrid, topic).publish(message)


def _link(stamp: Time, parent: str, child: str, matrix: Floats) -> TransformStamped:
    link = TransformStamped(header=Header(stamp=stamp, frame_id=parent), child_frame_id=child)
    _fill(link.transform.translation, link.transform.rotation, matrix)
    return link


def _fill(position: Any, turn: Any, matrix: Floats) -> None:
    position.x, position.y, position.z = matrix[:3, 3].tolist()
    turn.x, turn.y, turn.z, turn.w = Rotation.from_matrix(matrix[:3, :3]).as_quat().tolist()
