"""The robot in Gazebo, and the part that Nav2 plays on a real one, from its own sensors."""

import math
from collections.abc import Iterator

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import FREE, LETHAL, Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of, wrap
from scoa_ros.geometry.transforms import matrix_of
from scoa_ros.mapping.occupancy import Occupancy
from scoa_ros.mapping.routes import Roadmap, clearance
from scoa_ros.sim.body import SPEED, TURN_RATE, localised, route_on
from scoa_ros.sim.gazebo.session import Session
from scoa_ros.sim.house import ROBOT_HEIGHT
from scoa_ros.sim.optics import USUAL

# As in config/gazebo/robot.sdf.
_PICTURE, _LIDARS = "camera/image_raw", {"scan", "dome"}
_BEARINGS, _RINGS = np.radians(np.arange(-180, 180)), np.radians(np.arange(-45, 46))[:, None]
_DOME_HEIGHT, _REACH = 0.55, 12.0
_DOME_RAYS = np.dstack(
    [np.cos(_RINGS)[..., None] * direction(_BEARINGS), np.sin(_RINGS + 0 * _BEARINGS)]
)

_CONTROL = 0.1
"""Seconds between commands."""
_STEP_OVER = 0.04
"""Metres that the shell clears."""
_NARROWEST, _ROOMY = 0.23, 0.5
"""Metres from an obstacle that a route must keep, and that it likes to."""
_STRETCH, _LOOKAHEAD = 0.35, 0.25


class GazeboBody:
    """Its true pose stands in for SLAM. All that it knows of obstacles is from its lidars."""

    def __init__(self, session: Session) -> None:
        self._session, self._rng = session, np.random.default_rng(0)
        self.seconds, self.collisions, self._touching = 0.0, 0, False
        self._run(0, 0, 1.0)
        if self._touching or abs(self._height) > 3:
            raise ScoaError(
                "The robot starts inside something, or on no floor. Give another start."
            )
        self._floor = Occupancy(self.pose.point)
        self._read(*_LIDARS)

    def costmap(self) -> Grid:
        return self._floor.costmap()

    def scan(self) -> Scan:
        return self._scan

    def photograph(self) -> Frame:
        self._read(_PICTURE)
        return self._frame

    def route_to(self, goal: Pose) -> Floats | None:
        costmap = self.costmap()
        room = clearance(costmap.cells == LETHAL, costmap.resolution)
        passable = costmap.with_cells((costmap.cells >= FREE) & (room > _NARROWEST))
        if not passable.cells[::2, ::2].any():
            return None
        tolls = 1 + 20 * np.maximum(_ROOMY - room, 0)
        return route_on(Roadmap(passable, tolls), self.pose.point, goal.point)

    def follow(self, route: Floats, final_yaw: float) -> Iterator[None]:
        """Plans again with each new scan, and ends where there is no way on."""
        goal, planned_at = Pose.at(route[-1]), self.pose
        deadline = self.seconds + 20 + 4 * length_of(np.diff(route, axis=0)).sum() / SPEED
        while (left := self.pose.distance_to(route[-1])) > 0.06 and self.seconds < deadline:
            gaps = length_of(route - self.pose.point)
            ahead = np.flatnonzero((gaps > _LOOKAHEAD) & (np.arange(len(route)) >= gaps.argmin()))
            aim = route[ahead[0] if len(ahead) else -1]
            error = wrap(float(angle_of(aim - self.pose.point)) - self.pose.yaw)
            speed = min(SPEED, 0.05 + left) * max(0, 1 - (error / 0.6) ** 2)
            due = planned_at.distance_to(self.pose.point) > _STRETCH
            turn = float(np.clip(3 * error, -TURN_RATE, TURN_RATE))
            if "dome" in self._run(speed, turn, _CONTROL, _LIDARS if due else set()):
                if (again := self.route_to(goal)) is None:
                    break
                route, planned_at = again, self.pose
                yield
        self.turn(wrap(final_yaw - self.pose.yaw))
        self._read(*_LIDARS)
        yield

    def turn(self, angle: float) -> None:
        deadline = self.seconds + 5 + 2 * abs(angle) / TURN_RATE
        while abs(angle) > 0.03 and self.seconds < deadline:
            yaw = self.odometry.yaw
            self._run(0, math.copysign(min(TURN_RATE, 0.1 + 3 * abs(angle)), angle), _CONTROL)
            angle -= wrap(self.odometry.yaw - yaw)
        self._run(0, 0, _CONTROL)

    def _read(self, *sensors: str) -> None:
        """Stands still until each has given a reading."""
        left = set(sensors)
        for _ in range(500):
            if not (left := left - self._run(0, 0, 0.04, left)):
                return
        raise ScoaError("Gazebo's sensors give nothing. Check that the world can be drawn.")

    def _run(
        self, speed: float, turn: float, seconds: float, wanted: set[str] | None = None
    ) -> set[str]:
        """Gives the sensors that were read meanwhile."""
        poses, readings, touching = self._session.run(speed, turn, seconds, wanted or set())
        self.pose, self.odometry = (Pose.of(matrix_of(poses[name])) for name in ("truth", "odom"))
        self.map_from_odom = localised(self.pose, self.odometry, self._rng)
        self.collisions += touching and not self._touching
        self.seconds = self.seconds + seconds
        self._touching = touching
        self._height = poses["truth"][2]
        for sensor, (data, then) in readings.items():
            odometry = Pose.of(matrix_of(then["odom"]))
            if sensor == _PICTURE:
                image = np.frombuffer(data, np.uint8).reshape(USUAL.height, USUAL.width, 3)
                self._frame = Frame(image, USUAL.camera, odometry.matrix @ USUAL.base_from_optical)
            elif sensor == "scan":
                self._scan = Scan(odometry, _BEARINGS, np.abs(data))
            else:
                self._floor.add(
                    _obstacles(np.reshape(data, (len(_RINGS), -1)), matrix_of(then["truth"]))
                )
        return set(readings)


def _obstacles(ranges: Floats, world_from_base: Floats) -> Scan:
    """In each bearing, the nearest thing that the robot cannot pass over or under."""
    ranges = np.minimum(np.abs(ranges), 2 * _REACH)
    heights = _DOME_HEIGHT + ranges * (_DOME_RAYS @ world_from_base[2, :3])
    # The floor seems rougher from afar.
    solid = (heights > _STEP_OVER + 0.015 * ranges) & (heights < ROBOT_HEIGHT)
    nearest = np.where(solid, ranges * np.cos(_RINGS), _REACH).min(axis=0)
    return Scan(Pose.of(world_from_base), _BEARINGS, nearest)
