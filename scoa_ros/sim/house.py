"""A generated house: one description, and the ground-truth maps that follow from it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.mapping.occupancy import ROBOT_RADIUS
from scoa_ros.mapping.routes import Roadmap, clearance
from scoa_ros.sim.floorplan import Box, Floorplan, floorplan
from scoa_ros.sim.furnishing import Thing, furnish
from scoa_ros.sim.furniture import LIDAR_HEIGHT, shape

FIRST_REPORTING_SEED = 1_000_000
RESOLUTION = 0.05
ROBOT_HEIGHT = 1.0
_OPAQUE = {"wardrobe", "refrigerator", "bookshelf"}


@dataclass(frozen=True)
class House:
    seed: int
    plan: Floorplan
    things: list[Thing]

    @classmethod
    def generate(cls, seed: int) -> "House":
        rng = np.random.default_rng(seed)
        plan = floorplan(rng)
        return cls(seed, plan, furnish(plan, rng, reporting=seed >= FIRST_REPORTING_SEED))

    @cached_property
    def walls(self) -> list[Box]:
        return [wall for room in self.plan.rooms for wall in self.plan.walls_of(room)]

    def paint(self, boxes: list[Box]) -> Grid:
        """A grid over the house that is 1 in every cell that one of the boxes touches."""
        columns, rows = (self.plan.outline.size / RESOLUTION).astype(int) + 10
        corner = -5 * RESOLUTION
        grid = Grid(np.zeros((rows, columns), np.uint8), RESOLUTION, Pose(corner, corner, 0))
        spans = zip(*grid.index(np.reshape(boxes, (-1, 2, 2))), strict=True)
        for (top, bottom), (left, right) in spans:
            grid.cells[top : bottom + 1, left : right + 1] = 1
        return grid

    @cached_property
    def lidar_slice(self) -> Grid:
        """What stops a lidar beam. Of a table, that is only the legs."""
        grid = self.paint(self.walls)
        for thing in self.things:
            if thing.elevation == 0:
                rows, columns = grid.index(thing.pose.place(shape(thing.model).outline))
                lines = list(np.stack([columns, rows], axis=-1))
                cv2.polylines(grid.cells, lines, False, 1, lineType=cv2.LINE_4)
        hung = [t.footprint for t in self.things if 0 < t.elevation < LIDAR_HEIGHT]
        return grid.with_cells(grid.cells | self.paint(hung).cells)

    @cached_property
    def solid(self) -> Grid:
        """What the robot can run into."""
        low = [thing.footprint for thing in self.things if thing.elevation < ROBOT_HEIGHT]
        return self.paint(self.walls + low)

    @cached_property
    def passable(self) -> Grid:
        """Where the robot's body fits, less the roadmap's nodes that it cannot get to."""
        fits = clearance(self.solid.cells > 0, RESOLUTION) > ROBOT_RADIUS
        passable = self.solid.with_cells(fits & (self.paint([self.plan.outline]).cells > 0))
        roadmap = Roadmap(passable)
        rows, columns = np.array(roadmap.cells)[:, roadmap.cut_off()]
        passable.cells[rows, columns] = False
        return passable

    @cached_property
    def roadmap(self) -> Roadmap:
        return Roadmap(self.passable)

    @cached_property
    def opaque(self) -> Grid:
        """Walls and tall furniture."""
        return self.paint(self.walls + [t.footprint for t in self.things if t.label in _OPAQUE])

    def in_sight(self, points: Floats, *, seen_from: Floats) -> Mask:
        """Whether nothing opaque lies between, except right at the point: the thing itself."""
        span = points - seen_from
        short = np.maximum(0, 1 - 0.12 / np.maximum(length_of(span), 1e-6))
        return self.opaque.clear_between(seen_from, seen_from + span * short[..., None])
