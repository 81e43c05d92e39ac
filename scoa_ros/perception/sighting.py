"""What the robot saw from one place."""

import math
from dataclasses import dataclass

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.pose import Pose

BELIEVED = 0.5
GLIMPSED = 0.05
"""A target that scores between these is worth a closer look, but is never reported."""


@dataclass(frozen=True)
class Sighting:
    """A box in a panorama: its middle and its size, in radians."""

    label: str
    score: float
    heading: float
    elevation: float
    width: float
    height: float
    range: float | None = None
    """Metres over the floor."""
    from_depth: bool = False
    """If not, `range` is the lidar's, which may have passed under the thing or stopped short."""

    @property
    def believed(self) -> bool:
        return self.score >= BELIEVED

    def to_json(self) -> dict[str, str | float | None]:
        angles = {
            f"{name}_deg": round(math.degrees(getattr(self, name)), 1)
            for name in ("heading", "elevation", "width", "height")
        }
        metres = self.range and round(self.range, 2)
        return {"label": self.label, "score": round(self.score, 3), **angles, "range": metres}


@dataclass(frozen=True)
class Observation:
    pose: Pose
    """In the map. Headings are from its yaw."""
    camera_height: float
    sightings: list[Sighting]
    view_mask: Mask
    """Which of the 36 views the camera covered."""
    words: dict[str, Floats]
    """The text embedding of the target and of every label in `sightings`."""
    jpeg: bytes = b""
