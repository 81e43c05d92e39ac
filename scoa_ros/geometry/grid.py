"""Flat maps and lidar scans."""

from dataclasses import dataclass

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of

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
        turn = self.resolution * np.exp(1j * self.origin.yaw)
        points = np.asarray((columns + 0.5 + (rows + 0.5) * 1j) * turn + complex(*self.origin[:2]))
        return points[..., None].view(float)

    def around(self, point: Floats, reach: float) -> "Grid":
        """The part that lies within a square about `point`."""
        margin = int(reach / self.resolution) + 1
        rows, columns = (
            slice(max(int(middle) - margin, 0), max(int(middle) + margin + 1, 0))
            for middle in self.index(point)
        )
        return self._part(rows, columns)

    def trimmed(self, wanted: Mask) -> "Grid":
        """The least part that holds the `wanted` cells, and two more on each side."""
        left, top, width, height = cv2.boundingRect(wanted.view(np.uint8))
        return self._part(
            slice(max(top - 2, 0), top + height + 2), slice(max(left - 2, 0), left + width + 2)
        )

    def _part(self, rows: slice, columns: slice) -> "Grid":
        corner = Pose(columns.start * self.resolution, rows.start * self.resolution, 0)
        return Grid(self.cells[rows, columns], self.resolution, self.origin.then(corner))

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

    def scan_from(self, point: Floats, reach: float) -> "Scan":
        """Rays a degree apart, each to the first cell that is not zero. Cells must be uint8."""
        centre = self.origin.inverse().place(point) / self.resolution - 0.5
        cells = reach / self.resolution
        flags = cv2.INTER_NEAREST | cv2.WARP_FILL_OUTLIERS
        rays = cv2.warpPolar(self.cells, (round(2 * cells), 360), centre.tolist(), cells, flags) > 0
        ranges = np.where(rays.any(axis=1), rays.argmax(axis=1) * reach / rays.shape[1], np.inf)
        return Scan(Pose.at(point, self.origin.yaw), np.radians(np.arange(360)), ranges)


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

    def reaches(self, points: Floats, *, slack: float = 0.0) -> Mask:
        """Whether each point is nearer than its ray's end, in a scan that goes evenly all round."""
        span = points - self.pose.point
        turns = (angle_of(span) - self.pose.yaw - self.angles[0]) / (2 * np.pi)
        rays = np.rint(turns * len(self.ranges)).astype(int) % len(self.ranges)
        return np.asarray(length_of(span) <= self.ranges[rays] + slack)
