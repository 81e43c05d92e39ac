"""The simulated robot's camera."""

import math
from dataclasses import dataclass

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.camera import BODY_FROM_OPTICAL, Camera


@dataclass(frozen=True)
class Optics:
    width: int = 640
    height: int = 480
    fov_deg: float = 70.0
    above_floor: float = 0.9

    @classmethod
    def any(cls, rng: np.random.Generator) -> "Optics":
        """The usual one half of the time, or else one from a vacuum cleaner's to a tall robot's."""
        width, height = [(320, 240), (320, 320), (640, 360), (640, 480)][rng.integers(4)]
        other = cls(width, height, *rng.uniform((42, 0.15), (100, 1.4)).round(2).tolist())
        return cls() if rng.random() < 0.5 else other

    @property
    def camera(self) -> Camera:
        return Camera.pinhole(self.width, self.height, self.sweep)

    @property
    def sweep(self) -> float:
        return math.radians(self.fov_deg)

    @property
    def half_height(self) -> float:
        """Radians."""
        return math.atan(math.tan(self.sweep / 2) * self.height / self.width)

    @property
    def base_from_optical(self) -> Floats:
        mount = np.eye(4)
        mount[2, 3] = self.above_floor
        return mount @ BODY_FROM_OPTICAL


USUAL = Optics()
