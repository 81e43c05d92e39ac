"""A live robot's cameras and lidar, placed by its odometry."""

import math
import time
from functools import partial
from typing import Any, NamedTuple

from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import wrap
from scoa_ros.messages import images
from scoa_ros.messages.senses import Senses, frame
from scoa_ros.messages.spatial import frame_of, stamp_of
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import Json, ScoaNode
from scoa_ros.nodes.feeds import Feed, feed_senses
from scoa_ros.nodes.waiting import poll
from scoa_ros.perception import timing

_LATEST_FRAME = 3.0
"""Seconds. A stamp further behind the odometry's than this is from another clock."""
_STEADY = 0.3
"""Radians a second."""
_SAMPLING = 0.08
"""Seconds between the frames that are compared."""
_SETTLE = 1.0
"""Seconds that a frame with no usable stamp is given to come through the camera's pipeline."""


class StaleError(ScoaError):
    """A sensor has gone silent, and may come back."""


class Exposure(NamedTuple):
    frame: Frame
    taken: float
    """By the odometry's clock."""
    info: Any
    depth: Any
    image: Any


class _Camera:
    def __init__(self, node: ScoaNode, lens: parameters.Lens) -> None:
        self.image = Feed(node, "image_topic", lens.image, Image, CompressedImage)
        self.info = Feed(node, "camera_info_topic", lens.info, CameraInfo)
        self.depth = Feed(node, "depth_topic", lens.depth, Image) if lens.depth else None
        self.frame = self.given_frame = lens.frame
        self.kept: Floats | None = None
        """A thumbnail of the last frame that was used."""


class Cameras:
    def __init__(self, node: ScoaNode, settings: parameters.Panorama) -> None:
        self._settings, self.senses = settings, Senses()
        self.odometry = feed_senses(node, self.senses, settings)
        self.each = [_Camera(node, lens) for lens in settings.lenses]
        self.lidar, self._lidar_frame = Feed(node, "scan_topic", settings.scan_topic, LaserScan), ""
        self.optics: Json = {
            "fov": math.radians(settings.fov_deg),
            "rectified": "rect" in settings.image_topic,
        }

    def problems(self) -> list[str]:
        problems = [self.odometry.problem(patience := self._settings.stale_after)]
        for camera in self.each:
            if problem := camera.image.problem(patience):
                problems.append(f"{problem} A robot on its dock may keep its camera off.")
            if not self._settings.fov_deg and (problem := camera.info.problem(math.inf)):
                problems.append(f"{problem} For a camera with no calibration, give fov_deg.")
            problems.append(camera.depth.problem(patience) if camera.depth else "")
        return list(filter(None, problems)) or self._unplaced()

    def capture(self, after: float) -> list[Exposure]:
        """Each camera's first frame exposed after the robot stood still, at the stamp `after`."""
        asked = time.monotonic()
        return [self._expose(camera, after, asked) for camera in self.each]

    def in_passing(self) -> list[Exposure]:
        """The first camera's next frame, if its stamp can be trusted and no turn has blurred it."""
        camera, senses, asked = self.each[0], self.senses, time.monotonic()
        if self.problems() or not poll(lambda: camera.image.arrived > asked, _SETTLE):
            return []
        stamp = stamp_of(image := camera.image.message)
        newest = partial(senses.transforms.newest, senses.odom_frame, senses.base_frame)
        if not poll(lambda: 0 <= newest() - stamp < _SETTLE, 0.2):
            return []
        turned = wrap(senses.pose(stamp=stamp).yaw - senses.pose(stamp=stamp - 0.2).yaw)
        return [self._exposure(camera, image, stamp)] if abs(turned) < 0.2 * _STEADY else []

    def scan(self) -> tuple[Scan | None, float]:
        """The latest, and its stamp."""
        if self.lidar.problem(self._settings.stale_after):
            return None, self.senses.odom_stamp
        return self.senses.scan(message := self.lidar.message), stamp_of(message)

    def _unplaced(self) -> list[str]:
        """Which sensors' transforms have not come. A message is decoded only for its frame."""
        senses, problems = self.senses, []
        for camera in self.each:
            camera.frame = camera.frame or senses.camera_frame(
                camera.image.message, camera.info.message
            )
        if self.lidar.count and not self._lidar_frame:
            self._lidar_frame = frame_of(self.lidar.message)
        frames = {camera.frame: " Or give camera_frame or base_frame." for camera in self.each}
        for name, fix in (frames | ({self._lidar_frame: ""} if self._lidar_frame else {})).items():
            try:
                senses.transforms.newest(senses.base_frame, name)
            except ScoaError as error:
                problems.append(f"{error}{fix}")
        return problems

    def _expose(self, camera: _Camera, after: float, asked: float) -> Exposure:
        senses, earlier, sampled = self.senses, None, -1e9
        while True:
            if problems := self.problems():
                raise StaleError(problems[0])
            waited, arrived = time.monotonic() - asked, camera.image.arrived - asked
            turned = senses.transforms.newest(senses.odom_frame, senses.base_frame) >= after
            if arrived > sampled + _SAMPLING:
                stamp, sampled = stamp_of(image := camera.image.message), arrived
                thumbnail = timing.thumbnail(images.picture(image))
                # A clock that runs ahead makes a frame from the turn look fresh.
                still = arrived > _SETTLE or timing.has_settled(camera.kept, earlier, thumbnail)
                earlier = thumbnail
                fresh = arrived > 0 and after <= stamp <= senses.odom_stamp + 0.1
                if fresh and still and (turned or waited > _SETTLE):
                    break
                merely_late = after - _LATEST_FRAME < stamp < after
                if arrived > (_LATEST_FRAME + _SETTLE if merely_late else _SETTLE):
                    stamp = senses.odom_stamp
                    break
            time.sleep(0.01)
        camera.kept = thumbnail
        return self._exposure(camera, image, stamp)

    def _exposure(self, camera: _Camera, image: Any, stamp: float) -> Exposure:
        senses, info = self.senses, camera.info.message or CameraInfo()
        depth = camera.depth.message if camera.depth else None
        camera.frame = camera.given_frame or senses.camera_frame(image, info)
        for message in filter(None, [image, info, depth]):
            message.header.frame_id = camera.frame
        taken = frame(image, info, depth, senses.camera_pose(image, info, stamp), **self.optics)
        return Exposure(taken, stamp, info, depth, image)
