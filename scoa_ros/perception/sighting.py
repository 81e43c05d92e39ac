"""What the robot saw from one place."""

import base64
import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.panorama import HEADINGS, VIEW_ELEVATIONS, VIEW_HEADINGS
from scoa_ros.perception.shapes import Shapes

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
    """Headings are from its yaw."""
    camera_height: float
    sightings: list[Sighting]
    view_mask: Mask
    """Which of the 36 views the camera covered."""
    words: dict[str, Floats]
    """The text embedding of the target and of every label in `sightings`."""
    jpeg: bytes = b""
    horizon: Mask = field(default_factory=lambda: np.ones(len(HEADINGS), bool))
    """Which of `HEADINGS` the camera covered."""
    band: tuple[float, float] = (-0.48, 0.48)
    """The lowest and highest elevation that it covered."""
    shapes: Shapes = field(default_factory=Shapes)

    def covers(self, bearings: Floats) -> Mask:
        turns = (bearings - self.pose.yaw) / math.tau
        return self.horizon[np.rint(turns * len(HEADINGS)).astype(int) % len(HEADINGS)]

    def placed(self, map_from_odom: Pose) -> "Observation":
        return replace(self, pose=map_from_odom.then(self.pose))

    def to_json(self, *, with_picture: bool = False) -> dict[str, Any]:
        views = zip(VIEW_HEADINGS, VIEW_ELEVATIONS, self.view_mask.tolist(), strict=True)
        return {
            "pose": self.pose,
            "camera_height": self.camera_height,
            "views": [
                {"heading": round(heading, 4), "elevation": round(elevation, 4), "covered": covered}
                for heading, elevation, covered in views
            ],
            "sightings": [asdict(sighting) for sighting in self.sightings],
            "words": {name: embedding.tolist() for name, embedding in self.words.items()},
            "horizon": self.horizon.astype(int).tolist(),
            "band": self.band,
            "shapes": self.shapes.to_text(),
            **({"jpeg": base64.b64encode(self.jpeg).decode()} if with_picture else {}),
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any], jpeg: bytes = b"") -> "Observation":
        return cls(
            Pose(*fields["pose"]),
            fields["camera_height"],
            [Sighting(**sighting) for sighting in fields["sightings"]],
            np.array([view["covered"] for view in fields["views"]]),
            {name: np.array(values, np.float32) for name, values in fields["words"].items()},
            jpeg or base64.b64decode(fields.get("jpeg", "")),
            np.array(fields["horizon"], bool),
            tuple(fields["band"]),
            Shapes.from_text(fields["shapes"]),
        )
