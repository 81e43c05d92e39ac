"""The simulated robot's base, lidar and odometry, and the part that Nav2 plays on a real one."""

import math
from collections.abc import Iterator
from typing import Protocol

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.grid import FREE, LETHAL, UNKNOWN, Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of, wrap
from scoa_ros.mapping.occupancy import inflated
from scoa_ros.mapping.routes import Roadmap
from scoa_ros.sim.house import House

SPEED, TURN_RATE = 0.3, 0.8
LIDAR_REACH = 10.0
GOAL_TOLERANCE = 0.5
"""As in Nav2's planner, a goal that cannot be reached is replaced by one this near to it."""
_HULL = 0.13
"""Metres: the body's radius, less what a grid adds to an obstacle."""
_SCAN_EVERY = 4
"""Steps of a route, which are 0.1 to 0.2 m long."""


class Vehicle(Protocol):
    """`pose` is the truth. Whoever drives it may know only `odometry` and `map_from_odom`."""

    pose: Pose
    odometry: Pose
    map_from_odom: Pose
    seconds: float
    collisions: int

    def costmap(self) -> Grid: ...

    def scan(self) -> Scan: ...

    def route_to(self, goal: Pose) -> Floats | None: ...

    def follow(self, route: Floats, final_yaw: float) -> Iterator[None]: ...

    def turn(self, angle: float) -> None: ...


def route_on(roadmap: Roadmap, start: Floats, goal: Floats) -> Floats | None:
    routes = roadmap.routes_from(start)
    miss = np.where(np.isfinite(routes.lengths), length_of(routes.points - goal), np.inf)
    return routes.path(int(miss.argmin())) if miss.min() <= GOAL_TOLERANCE else None


def localised(truth: Pose, odometry: Pose, rng: np.random.Generator) -> Pose:
    """The map from the odometry frame, as SLAM would have it: a few centimetres off."""
    return truth.then(Pose(*rng.normal(0, (0.02, 0.02, 0.005)))).then(odometry.inverse())


class Body:
    """The `Vehicle` of the built-in simulator."""

    def __init__(self, house: House, start: Pose, rng: np.random.Generator) -> None:
        self.house, self.pose = house, start
        self.seconds = self.metres = 0.0
        self.odometry, self.collisions, self._touching = Pose(0, 0, 0), 0, False
        self._rng = rng
        self._wheel_error, self._turn_error = 1 + rng.normal(0, (0.02, 0.004))
        self._free = np.zeros_like(house.lidar_slice.cells)
        self._hit: Mask = np.zeros(self._free.shape, bool)
        self.sense()

    @property
    def estimate(self) -> Pose:
        return self.map_from_odom.then(self.odometry)

    def carried_to(self, start: Pose) -> "Body":
        """The same robot, with the map that it has made, set down somewhere else."""
        body = Body(self.house, start, self._rng)
        body._free, body._hit = body._free | self._free, body._hit | self._hit
        return body

    def learn_map(self) -> None:
        self._hit = self.house.lidar_slice.cells > 0
        self._free = self.house.paint([self.house.plan.outline]).cells

    def costmap(self) -> Grid:
        return inflated(self.map())

    def map(self) -> Grid:
        """Only what the lidar has seen, and no larger than that."""
        cells = np.select([self._hit, self._free > 0], [LETHAL, FREE], UNKNOWN)
        return self.house.lidar_slice.with_cells(cells).trimmed(cells != UNKNOWN)

    def route_to(self, goal: Pose) -> Floats | None:
        """A way over floor that the lidar has seen and the body fits on, or None."""
        passable = self.house.passable
        seen = cv2.dilate(self._free, np.ones((3, 3), np.uint8)) > 0
        roadmap = Roadmap(passable.with_cells(passable.cells & seen))
        return route_on(roadmap, self.pose.point, goal.point)

    def follow(self, route: Floats, final_yaw: float) -> Iterator[None]:
        """Moves a stretch at each iteration, so that the caller can publish or stop."""
        for first in range(0, len(route) - 1, _SCAN_EVERY):
            stretch = route[first : first + _SCAN_EVERY + 1]
            yaw = float(angle_of(stretch[-1] - stretch[0]))
            if first == 0:
                self.turn(wrap(yaw - self.pose.yaw))
            metres = float(length_of(np.diff(stretch, axis=0)).sum())
            self.metres += metres
            bend = abs(wrap(yaw - self.pose.yaw))
            self._move(Pose.at(stretch[-1], yaw), max(metres / SPEED, bend / TURN_RATE))
            self.sense()
            yield
        self.turn(wrap(final_yaw - self.pose.yaw))
        yield

    def turn(self, angle: float) -> None:
        self._move(self.pose.then(Pose(0, 0, angle)), abs(angle) / TURN_RATE)
        self._localise()

    def roll(self, speed: float, turn: float, seconds: float) -> None:
        """As the wheels are told, unless that runs the body into something."""
        pose = (
            self.pose.then(Pose(speed * seconds, 0, turn * seconds)) if speed or turn else self.pose
        )
        rim = pose.point + _HULL * direction(np.arange(24) * math.tau / 24)
        touching = bool(speed and self.house.solid.at(rim).any())
        self.collisions, self._touching = self.collisions + (touching > self._touching), touching
        self.metres += abs(speed) * seconds * (not touching)
        self._move(self.pose if touching else pose, seconds)

    def obstacles(self) -> Floats:
        """What a depth camera would add to the lidar, as points round the base."""
        scan = self.house.solid.scan_from(self.pose.point, LIDAR_REACH)
        return self.pose.inverse().place(scan.points)

    def scan(self) -> Scan:
        """The latest sweep of the lidar, in the odometry frame."""
        angles = self._scan.angles + self._scan.pose.yaw - self.pose.yaw
        return Scan(self.odometry, angles, self._scan.ranges)

    def _move(self, pose: Pose, seconds: float) -> None:
        x, y, yaw = self.pose.inverse().then(pose)
        drift = self._rng.normal(0, 0.01) * math.sqrt(math.hypot(x, y))
        step = Pose(x * self._wheel_error, y * self._wheel_error, yaw * self._turn_error + drift)
        self.pose, self.odometry = pose, self.odometry.then(step)
        self.seconds += seconds

    def _localise(self) -> None:
        self.map_from_odom = localised(self.pose, self.odometry, self._rng)

    def sense(self) -> None:
        solid = self.house.lidar_slice
        self._scan = scan = solid.scan_from(self.pose.point, LIDAR_REACH)
        rows, columns = solid.index(scan.points)
        self._hit[rows, columns] = True
        ends = direction(scan.angles) * np.minimum(scan.ranges, LIDAR_REACH)[:, None]
        rows, columns = solid.index(scan.pose.place(ends))
        cv2.fillPoly(self._free, [np.stack([columns, rows], axis=-1)], 1)
        self._localise()
