"""The latest that a robot's sensors have said, put together into frames, scans and poses."""

import math
from typing import Any

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.camera import BODY_FROM_OPTICAL, Frame
from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import Pose
from scoa_ros.geometry.transforms import HISTORY, Transforms
from scoa_ros.messages import calibration, images, spatial
from scoa_ros.messages.spatial import frame_of, placement, stamp_of


class Senses:
    """The odometry names the two frames that matter: its own, and the robot's base."""

    def __init__(self, history: float = HISTORY) -> None:
        self.transforms = Transforms(history)
        self.odom_frame = self.base_frame = ""
        self.odom_stamp = -math.inf

    def hear_odometry(self, message: Any) -> None:
        self.odom_frame = frame_of(message) or "odom"
        self.base_frame = message.child_frame_id.lstrip("/") or "base_link"
        self.odom_stamp, pose = stamp_of(message), message.pose.pose
        where = placement(pose.position, pose.orientation)
        self.transforms.add(self.odom_frame, self.base_frame, where, self.odom_stamp, weak=True)

    def hear_odometry_in(self, transforms: Any) -> None:
        """For a recording in which only /tf has the odometry."""
        for link in transforms.transforms:
            frames = frame_of(link), link.child_frame_id.lstrip("/")
            if frames[0].endswith("odom") and self.base_frame in ("", frames[1]):
                (self.odom_frame, self.base_frame), self.odom_stamp = frames, stamp_of(link)

    def hear_transforms(self, message: Any) -> None:
        for link in message.transforms:
            self._add(link, stamp_of(link))

    def hear_static(self, message: Any) -> None:
        for link in message.transforms:
            self._add(link, math.inf)

    def pose(self, frame: str = "", stamp: float = math.inf) -> Pose:
        """Of the base; by default, the latest in the odometry frame."""
        return Pose.of(self.transforms.lookup(frame or self.odom_frame, self.base_frame, stamp))

    def odom_in(self, frame: str, stamp: float = math.inf) -> Pose:
        return Pose.of(self.transforms.lookup(frame, self.odom_frame, stamp))

    def camera_pose(self, image: Any, info: Any, stamp: float) -> Floats:
        """The odometry frame from the camera's optical frame."""
        name = self.camera_frame(image, info)
        mount = _optical(self.transforms.lookup(self.base_frame, name, stamp), name)
        base = self.transforms.lookup(self.odom_frame, self.base_frame, stamp)
        # Odometry's height drifts, and the floor is where the base stands.
        base[2, 3] = np.clip(base[2, 3], 0, 0.15)
        return np.asarray(base @ mount)

    @staticmethod
    def camera_frame(image: Any, info: Any) -> str:
        return frame_of(image) or (frame_of(info) if info else "")

    def scan(self, message: Any, stamp: float = math.inf) -> Scan:
        lidar = self.transforms.lookup(self.odom_frame, frame_of(message), stamp)
        return spatial.scan(message, lidar)

    def _add(self, link: Any, stamp: float) -> None:
        where = placement(link.transform.translation, link.transform.rotation)
        self.transforms.add(frame_of(link), link.child_frame_id.lstrip("/"), where, stamp)


def frame(image: Any, info: Any, depth: Any, pose: Floats, *, fov: float, rectified: bool) -> Frame:
    """`depth` may be None, and with a `fov` so may `info`."""
    picture = images.picture(image)
    height, width = picture.shape[:2]
    camera = calibration.camera(info, width, height, fov=fov, rectified=rectified)
    return Frame(picture, camera, pose, images.depth(depth) if depth else None)


def _optical(base_from_camera: Floats, name: str) -> Floats:
    """Drivers also stamp images with the camera's body frame, whose z is up and not forward."""
    _, y_up, z_up = np.abs(base_from_camera[2, :3])
    is_body = "optical" not in name and z_up > 0.5 and y_up < 0.3
    return base_from_camera @ BODY_FROM_OPTICAL if is_body else base_from_camera
