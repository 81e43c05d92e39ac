"""Where stairs are that the camera has seen. A lidar shows a stairwell as free floor."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.spatial import KDTree

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.pose import direction
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.vocabulary import STAIRS

KEEP_AWAY = 0.7
"""Metres."""
_FLIGHT = 2.0
"""Metres that stairs are taken to reach beyond their nearest step."""
_FARTHEST = 8.0


class Stairs:
    def __init__(self, observations: Iterable[Observation]) -> None:
        patches = [np.empty((0, 2))]
        for seen in observations:
            for box in (s for s in seen.sightings if s.label == STAIRS and s.believed):
                # Up or down, the nearest step meets the floor at the bottom of the box.
                dip = box.height / 2 - box.elevation
                near = seen.camera_height / math.tan(dip) if dip > 0.02 else math.inf
                if box.range and (box.from_depth or near > _FARTHEST):
                    near = min(near, box.range)
                if near <= _FARTHEST:
                    bearings = seen.pose.yaw + box.heading + np.linspace(-0.5, 0.5, 9) * box.width
                    ranges = np.linspace(0.85 * near, near + _FLIGHT, 7)[:, None, None]
                    patches.append((seen.pose.point + direction(bearings) * ranges).reshape(-1, 2))
        self.points = np.concatenate(patches)
        self._tree = KDTree(self.points)

    def too_near(self, points: Floats, *, start: Floats, slack: float = 0.0) -> Mask:
        """A robot that starts beside stairs may leave, but not come nearer."""
        limit = min(KEEP_AWAY, self._tree.query(start)[0] - 0.1) - slack
        return np.asarray(self._tree.query(points)[0] < limit)
