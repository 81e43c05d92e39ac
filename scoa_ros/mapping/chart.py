"""What a costmap says about getting around."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import median_filter

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import FREE, INSCRIBED, LETHAL, UNKNOWN, Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of
from scoa_ros.mapping.routes import Roadmap, Routes, clearance
from scoa_ros.mapping.stairs import Stairs

SIGHT = 10.0
"""Metres."""
_THINNEST = 0.12


class Chart:
    """The floor within `radius` of `centre`. Arrays are per node of `roadmap`."""

    def __init__(
        self, costmap: Grid, centre: Floats, radius: float, stairs: Stairs | None = None
    ) -> None:
        self._stairs = stairs
        self.costmap = costmap = costmap.around(centre, radius)
        self._free = (costmap.cells >= FREE) & (costmap.cells < INSCRIBED)
        # Nav2 does not inflate keep-out zones, and the roadmap would step over a thin one.
        self._free &= clearance(costmap.cells == LETHAL, costmap.resolution) > _THINNEST
        x, y = costmap.origin.inverse().place(centre)
        along, across = ((np.arange(n) + 0.5) * costmap.resolution for n in self._free.shape)
        self._free &= (across - x) ** 2 <= radius**2 - (along[:, None] - y) ** 2
        self.roadmap = Roadmap(costmap.with_cells(self._free))
        if not len(self.roadmap.points):
            raise ScoaError(
                "The costmap has no free floor near the robot. Check that the robot is localised "
                "and that the costmap gets its scans."
            )
        self.points = self.roadmap.points
        self._routes: dict[int, Routes] = {}

    def routes_from(self, point: Floats) -> Routes:
        node = int(self.roadmap.nearest(point))
        if node not in self._routes:
            routes = self.roadmap.routes_from(point)
            if self._stairs and len(self._stairs.points):
                # Nav2 knows nothing of them and takes the shortest way, so no detour is offered.
                routes = routes.short_of(
                    self._stairs.too_near(self.points, start=self.points[node])
                )
            self._routes[node] = routes
        return self._routes[node]

    def goal_at(self, node: int, robot: Pose, *, facing: Floats | None = None) -> Pose:
        """The pose at a node; by default, as the robot will arrive, which needs no last turn."""
        point = self.points[node]
        if facing is None:
            facing = 2 * point - self.routes_from(robot.point).path(node)[-4:][0]
        return Pose.at(point, angle_of(facing - point))

    @cached_property
    def clearance(self) -> Floats:
        return self._per_node(clearance(~self._free, self.costmap.resolution))

    @cached_property
    def frontier(self) -> Floats:
        """1 beside unknown floor."""
        unknown = (self.costmap.cells == UNKNOWN).astype(np.uint8)
        return self._per_node(cv2.dilate(unknown, np.ones((5, 5), np.uint8)))

    def unknown_shares(self, nodes: Ints, radius: float) -> Floats:
        """How much is unknown around each node: in all, and within the hull of what is known,
        where it is likelier to be more house than to be outdoors."""
        unknown = self.costmap.cells == UNKNOWN
        side = (round(2 * radius / self.costmap.resolution) | 1,) * 2
        known = cv2.blur((~unknown).astype(np.float32), side, borderType=cv2.BORDER_CONSTANT)
        inside = (unknown * self._hull).astype(np.float32)
        inside = cv2.blur(inside, side, borderType=cv2.BORDER_CONSTANT)
        return np.stack([1 - self._per_node(known)[nodes], self._per_node(inside)[nodes]], axis=-1)

    def is_free_between(self, starts: Floats, ends: Floats) -> Mask:
        return self.costmap.with_cells(~self._free).clear_between(starts, ends)

    def sight_from(self, point: Floats) -> Scan:
        return sight_from(self._walls, point)

    def unknown_from(self, point: Floats) -> float:
        """The share of the horizon in which unknown floor comes before any wall."""
        sight = self._walls.scan_from(point, 3)
        ends = sight.pose.place(
            direction(sight.angles) * np.minimum(sight.ranges + 0.02, 3)[:, None]
        )
        return float((self.costmap.at(ends, outside=UNKNOWN) == UNKNOWN).mean())

    def apart(self, nodes: Ints, *, reached_from: Floats) -> Floats:
        """About how many metres the way between each two nodes is, for the cost of one search."""
        points = self.points[nodes]
        straight = length_of(points[:, None] - points)
        apart = np.maximum(self.routes_from(reached_from).between(nodes), straight + 0.5)
        one, other = np.nonzero(np.triu(straight < 3))
        clear = self._walls.clear_between(points[one], points[other])
        one, other = one[clear], other[clear]
        apart[one, other] = apart[other, one] = straight[one, other]
        np.fill_diagonal(apart, 0)
        return np.asarray(apart)

    @cached_property
    def _walls(self) -> Grid:
        return walls_of(self.costmap)

    @cached_property
    def _hull(self) -> Ints:
        known = (self.costmap.cells != UNKNOWN).astype(np.uint8)
        rims = cv2.findContours(known, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        corners = cv2.boxPoints(cv2.minAreaRect(np.concatenate(rims))).astype(np.int32)
        return cv2.fillConvexPoly(np.zeros_like(known), corners, 1)

    def _per_node(self, cells: Floats) -> Floats:
        return cells[self.roadmap.cells]


def walls_of(costmap: Grid) -> Grid:
    solid = (costmap.cells == LETHAL) | (costmap.cells == UNKNOWN)
    return costmap.with_cells(solid.astype(np.uint8))


def sight_from(walls: Grid, point: Floats) -> Scan:
    """How far the view from a point is clear. One sees round the legs of chairs."""
    scan = walls.scan_from(point, SIGHT)
    return replace(scan, ranges=median_filter(np.minimum(scan.ranges, SIGHT), 7, mode="wrap"))
