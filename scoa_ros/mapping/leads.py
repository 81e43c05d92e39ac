"""Where a sighted thing is: a distribution of range along the ray, narrowed by later viewpoints."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.pose import angle_of, direction, length_of, wrap
from scoa_ros.perception.sighting import Observation, Sighting

PLAIN = 0.9
"""The score of a sighting that is seldom wrong."""
_RANGES = np.arange(0.25, 12, 0.05)


@dataclass(frozen=True)
class Ray:
    """A sighting, placed in the map."""

    sighting: Sighting
    observation: Observation
    remembered: bool = False
    """From an earlier search."""

    @cached_property
    def origin(self) -> Floats:
        return self.observation.pose.point

    @property
    def bearing(self) -> float:
        return self.observation.pose.yaw + self.sighting.heading

    @cached_property
    def points(self) -> Floats:
        return self.origin + direction(self.bearing) * _RANGES[:, None]

    @cached_property
    def odds(self) -> Floats:
        """The chance that the thing is at each of `points`, from this viewpoint alone."""
        seen = self.sighting
        if seen.range is None:
            odds = np.exp(-_RANGES / 4)
        elif seen.from_depth:
            odds = _bell(_RANGES - seen.range, 0.1 + 0.03 * seen.range) + 1e-3
        else:
            # The lidar met the thing or what it stands on, passed under it, or stopped short.
            beyond = _RANGES - seen.range
            odds = _bell(beyond - 0.1, 0.3) + 0.15 * np.exp(-np.maximum(beyond, -beyond / 2) / 1.5)
        bottom = seen.elevation - seen.height / 2
        if bottom < 0 < self.observation.camera_height:
            # Nothing is under the floor, and much stands on it.
            above_floor = bottom + np.arctan2(self.observation.camera_height, _RANGES)
            standing = _bell(above_floor, 0.025) * 3 * (bottom > self.observation.band[0] + 0.08)
            odds = odds * (_bell(np.minimum(above_floor, 0), 0.04) + standing + 1e-3)
        return np.asarray(odds / odds.sum())

    @property
    def is_whole(self) -> bool:
        """Neither its top nor its bottom is at the edge of the picture."""
        low, high = self.observation.band
        spare = min(self.sighting.elevation - low, high - self.sighting.elevation)
        return spare - self.sighting.height / 2 > 0.06

    @property
    def likeliest(self) -> Floats:
        return np.asarray(self.points[self.odds.argmax()])

    def top_at(self, ranges: Floats) -> Floats:
        """How far above the camera the thing's top is, were it at these ranges."""
        return ranges * math.tan(np.clip(self.sighting.elevation + self.sighting.height / 2, -1, 1))

    def agreement(self, other: "Ray") -> Floats:
        """For each of `points`, how well `other` fits a thing there. Near 1 is a good fit."""
        span = self.points - other.origin
        ranges = np.maximum(length_of(span), 0.2)
        # A wide thing has another middle from each side.
        width = self.sighting.width * _RANGES + other.sighting.width * ranges
        aside = wrap(angle_of(span) - other.bearing) * ranges
        rise = self.top_at(_RANGES) - other.top_at(ranges)
        in_range = np.interp(ranges, _RANGES, other.odds / other.odds.max())
        level = _bell(rise, 0.06 + 0.12 * width)
        fit = _bell(aside, 0.08 + 0.02 * ranges + 0.2 * width) * (level + 0.1) * in_range**0.7
        # It grows as the robot nears it, which tells the range even from straight on.
        one, two = self.sighting, other.sighting
        if self.is_whole and other.is_whole:
            growth = np.log(max(one.height, 1e-3) * _RANGES / max(two.height, 1e-3) / ranges)
            return np.asarray(fit * (_bell(growth, 0.25) + 0.02))
        growth = np.log(max(one.width, 1e-3) * _RANGES / max(two.width, 1e-3) / ranges)
        return np.asarray(fit * (_bell(growth, 0.55) + 0.1))


@dataclass(eq=False)
class Lead:
    """Something that may be the target, with every sighting of it."""

    rays: list[Ray]
    visits: int = 0
    replies: list[tuple[Floats, bool]] = field(default_factory=list)
    """Where it was thought to be when someone was asked, and whether they said yes."""
    pointed_out: int = 0
    unreachable: bool = False

    def __post_init__(self) -> None:
        self._locate()

    def add(self, ray: Ray) -> None:
        if ray.sighting.score >= PLAIN:
            # A no may have been to where the robot meant to stop, or may have been wrong.
            self.replies = [(point, yes) for point, yes in self.replies if yes]
        self.rays.insert(0 if ray.remembered else len(self.rays), ray)
        self._locate()

    def fit(self, ray: Ray) -> float:
        """How well a new sighting fits this thing, from 0 to about 1."""
        return float(np.sqrt(self._odds / self._odds.max()).dot(self.best.agreement(ray)) / 5)

    def is_in(self, latest: Observation) -> bool:
        return self.rays[-1].observation is latest

    @property
    def stale(self) -> bool:
        """Only an earlier search has seen it, and it may have been moved since."""
        return self.rays[-1].remembered

    @property
    def believers(self) -> int:
        """How many of this search's views took it for the target."""
        return sum(ray.sighting.believed and not ray.remembered for ray in self.rays)

    @property
    def gone(self) -> bool:
        """It has been looked for twice where it was, and nobody has said that it is there."""
        return self.stale and self.visits >= 2 and True not in self.verdicts

    @property
    def verdicts(self) -> list[bool]:
        """Replies about the place where it is now thought to be."""
        return [yes for point, yes in self.replies if length_of(point - self.point) < 0.6]

    def _locate(self) -> None:
        self.best = max(self.rays, key=lambda ray: ray.sighting.score * ray.sighting.width**0.5)
        odds = self.best.odds
        for ray in self.rays:
            if ray is not self.best:
                odds = odds * (self.best.agreement(ray) + 0.003)
                odds /= odds.sum()
        self._odds = odds
        peak = int(np.convolve(odds, np.hanning(13), "same").argmax())
        self.point, self.range = self.best.points[peak], float(_RANGES[peak])
        self.doubt = float(odds[np.abs(_RANGES - self.range) > 0.5].sum())
        """The chance that it is over half a metre from `point`."""


def _bell(offset: Floats, spread: float | Floats) -> Floats:
    return np.exp(-0.5 * (offset / spread) ** 2)
