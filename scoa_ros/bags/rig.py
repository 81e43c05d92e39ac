"""A recorded robot's sensors, with what makes up for their faults."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from scoa_ros.bags.topics import Topics
from scoa_ros.geometry.camera import Frame
from scoa_ros.messages.senses import Senses, frame
from scoa_ros.messages.spatial import frame_of, stamp_of

_FORWARD = 0.0, 0.0, 0.0, -0.5, 0.5, -0.5, 0.5
_LEVEL = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0


@dataclass
class Rig:
    topics: Topics
    fov: float
    rectified: bool
    senses: Senses
    info: Any = None
    """The latest calibration."""
    _infos: dict[str, Any] = field(default_factory=dict)
    map_frame: str = ""
    """Or the odometry's, where there is no map."""
    by_receipt: bool = False
    """Whether the pictures' own stamps are useless."""
    offset: float = 0.0
    notes: list[str] = field(default_factory=list)
    _odom_received: float = 0.0

    def hear(self, topic: str, received: float, message: Any) -> None:
        """Takes in odometry, transforms and calibrations."""
        before = self.senses.odom_stamp
        if topic == self.topics.odom:
            self.senses.hear_odometry(message)
        elif topic in self.topics.tf:
            self.senses.hear_transforms(message)
            if not self.topics.odom:
                self.senses.hear_odometry_in(message)
        elif topic == self.topics.camera_info:
            self.info = self._infos[frame_of(message)] = message
        if self.senses.odom_stamp != before:
            self._odom_received = received

    def now(self, received: float) -> float:
        """A time of receipt, by the odometry's clock."""
        return self.senses.odom_stamp + received - self._odom_received

    def taken(self, image: Any, received: float) -> float:
        """When a picture was taken, by the odometry's clock."""
        return (self.now(received) if self.by_receipt else stamp_of(image)) + self.offset

    def frame(self, image: Any, stamp: float, depth: Any = None) -> Callable[[], Frame]:
        """The pose is looked up now, and the picture is decoded when the result is called."""
        info = self._infos.get(frame_of(image), self.info)
        pose = self.senses.camera_pose(image, info, stamp)
        return partial(frame, image, info, depth, pose, fov=self.fov, rectified=self.rectified)

    def note(self, remark: str) -> None:
        self.notes += [remark] * (remark not in self.notes)

    def mount(self, name: str, *, camera: bool) -> None:
        """Makes up for a missing /tf_static."""
        senses = self.senses
        if not senses.transforms.joins(senses.base_frame, name):
            senses.transforms.add(senses.base_frame, name, _FORWARD if camera else _LEVEL)
            self.note(
                f"No transform leads to {name or 'the camera'}. It is taken to look straight ahead."
            )
