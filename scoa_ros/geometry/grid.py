"""Flat maps and lidar scans."""

from dataclasses import dataclass

import numpy as np

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.pose import Pose, direction, length_of

UNKNOWN, FREE, INSCRIBED, LETHAL = -1, 0, 99, 100
"""Cell values of a costmap as Nav2 publishes it."""


@dataclass(frozen=True)
class Grid:
    """Square cells over the floor. Rows run along the origin's y and columns along its x."""

    cells: Ints
    resolution: float
    origin: Pose

    def with_cells(self, cells: Ints) -> "Grid":
        return Grid(cells, self.resolution, self.origin)

    def index(self, points: Floats) -> tuple[Ints, Ints]:
        """The row and column under each point, which may be off the grid."""
        local = np.floor(self.origin.inverse().place(points) / self.resolution).astype(np.int32)
        return local[..., 1], local[..., 0]

    def centre(self, rows: Ints, columns: Ints) -> Floats:
        return self.origin.place((np.stack([columns, rows], axis=-1) + 0.5) * self.resolution)

    def at(self, points: Floats, *, outside: float = 0) -> Floats:
        rows, columns = self.index(points)
        height, width = self.cells.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        values = self.cells[np.where(inside, rows, 0), np.where(inside, columns, 0)]
        return np.where(inside, values, outside)

    def clear_between(self, starts: Floats, ends: Floats) -> Mask:
        """Whether each straight line meets only cells that are zero. The ends broadcast."""
        span = ends - starts
        steps = int(length_of(span).max(initial=0) / self.resolution * 1.5) + 2
        line = starts[..., None, :] + span[..., None, :] * np.linspace(0, 1, steps)[:, None]
        return np.asarray(~self.at(line).any(axis=-1))


@dataclass(frozen=True)
class Scan:
    """Lidar ranges from `pose`, at `angles` from its yaw; infinite where nothing came back."""

    pose: Pose
    angles: Floats
    ranges: Floats

    @property
    def points(self) -> Floats:
        """The returns, in the frame that `pose` is in."""
        hit = np.isfinite(self.ranges)
        return self.pose.place(direction(self.angles[hit]) * self.ranges[hit, None])
