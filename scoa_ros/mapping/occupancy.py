"""A costmap where there is none: from a plain map, from scans, or from nothing but the path."""

import cv2
import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.grid import FREE, INSCRIBED, LETHAL, UNKNOWN, Grid, Scan
from scoa_ros.geometry.pose import Pose, direction
from scoa_ros.mapping.routes import clearance

ROBOT_RADIUS = 0.2
_RESOLUTION, _HALF_SIDE = 0.05, 30.0
_TRUSTED = 8.0
"""Metres of a scan."""


def inflated(grid: Grid) -> Grid:
    """A map of walls as a costmap: too near to one is `INSCRIBED`."""
    walls = grid.cells >= 65
    cells = np.where(grid.cells < FREE, UNKNOWN, FREE).astype(np.int8)
    cells[clearance(walls, grid.resolution) <= ROBOT_RADIUS] = INSCRIBED
    cells[walls] = LETHAL
    return grid.with_cells(cells)


class Occupancy:
    """Log odds over a square that follows the robot, so that a long drive takes no more memory."""

    def __init__(self, start: Floats) -> None:
        side = round(2 * _HALF_SIDE / _RESOLUTION)
        self._odds = Grid(np.zeros((side, side), np.int8), _RESOLUTION, Pose.at(start - _HALF_SIDE))

    def add(self, scan: Scan) -> None:
        near = self._around(scan.pose.point)
        # A missing return is as likely dark or shiny as it is far, so it clears nothing.
        reach = np.where(np.isfinite(scan.ranges), np.minimum(scan.ranges, _TRUSTED), 0)
        ends = scan.pose.place(direction(scan.angles) * reach[:, None])
        change = np.zeros(near.cells.shape, np.int8)
        rows, columns = near.index(np.vstack([scan.pose.point, ends]))
        cv2.fillPoly(change, [np.stack([columns, rows], axis=-1)], -1)
        hit = np.append(False, scan.ranges < _TRUSTED)
        change[rows[hit], columns[hit]] = 3
        odds = (near.cells + change).clip(-4, 12)
        near.cells[:] = np.where((odds == 0) & (change != 0), -1, odds)

    def assume_open(self, point: Floats, reach: float) -> None:
        near = self._around(point)
        row, column = map(int, near.index(point))
        disc = np.zeros(near.cells.shape, np.uint8)
        near.cells[cv2.circle(disc, (column, row), round(reach / _RESOLUTION), 1, -1) > 0] = -1

    def costmap(self) -> Grid:
        seen = self._odds.trimmed(self._odds.cells != 0)
        cells = np.select([seen.cells > 0, seen.cells < 0], [LETHAL, FREE], UNKNOWN)
        return inflated(seen.with_cells(cells))

    def _around(self, point: Floats) -> Grid:
        old = self._odds
        shift = np.rint((point - _HALF_SIDE - old.origin.point) / _RESOLUTION)
        if np.abs(shift).max() * _RESOLUTION > _HALF_SIDE - _TRUSTED - 1:
            move = np.column_stack([np.eye(2), -shift])
            cells = cv2.warpAffine(
                old.cells.view(np.uint8), move, old.cells.shape, flags=cv2.INTER_NEAREST
            )
            self._odds = Grid(
                cells.view(np.int8), _RESOLUTION, Pose.at(old.origin.point + shift * _RESOLUTION)
            )
        return self._odds.around(point, _TRUSTED + 0.1)
