"""The points of a recording at which the agent gets a panorama."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose, length_of

_BINS = 24
_SPOT, _SAME_SPOT = 0.5, 0.1
"""Metres within which frames make one panorama, and within which they show no parallax."""
_TURN, _FULL_TURN = math.radians(100), math.radians(240)
_TURNS_APART = 1.0


@dataclass
class Stop:
    frames: list[Frame]
    base: Pose
    """Like `frames` and `scan`, in the odometry frame."""
    scan: Scan | None
    map_from_odom: Pose
    costmap: Grid
    passed: int
    """How much of the trail lay behind the robot."""
    replies: list[tuple[str, Reply]] = field(default_factory=list)
    """To the questions that the recorded robot asked here."""
    glances: list["Stop"] = field(default_factory=list)
    """That the recorded robot took on its way here."""
    goal: Pose | None = None
    """That the recorded robot sent from here."""


@dataclass(frozen=True)
class Shot:
    """A picture that is decoded only if it is used."""

    frame: Callable[[], Frame]
    base: Pose
    scan: Scan | None
    map_from_odom: Pose
    blur: float
    """Radians a second."""
    passed: int


class Gatherer:
    """Keeps the best recent shot in each direction. It gives them up as the robot leaves a spot
    where it turned, or every `spacing` metres of a plain drive."""

    def __init__(self, spacing: float) -> None:
        self._spacing = spacing
        self._shots: dict[int, Shot] = {}
        self._last: Pose | None = None
        self._given = False

    def add(self, shot: Shot) -> list[Shot]:
        self._last = self._last or shot.base
        here, done = shot.base.point, []
        left_behind = [n for n, old in self._shots.items() if old.base.distance_to(here) > _SPOT]
        driven = self._last.distance_to(here) >= (self._spacing if self._given else _SAME_SPOT)
        if self._shots and (left_behind if self._has_turned else driven):
            done = self.finish()
        for direction in left_behind:
            self._shots.pop(direction, None)
        direction = round(shot.base.yaw / math.tau * _BINS) % _BINS
        if old := self._shots.get(direction):
            moved = old.base.distance_to(here)
            leaving = self._has_turned and moved > _SAME_SPOT
            blurrier = moved < _SAME_SPOT / 5 and shot.blur > old.blur + 0.05
            if leaving or blurrier:
                return done
        self._shots.pop(direction, None)
        self._shots[direction] = shot
        return done

    def finish(self) -> list[Shot]:
        """Oldest first. Those taken on the way in or out come first, as the least trusted."""
        shots, self._shots = list(self._shots.values()), {}
        if shots:
            points = np.array([shot.base.point for shot in shots])
            off_centre = length_of(points - np.median(points, axis=0)) > _SAME_SPOT
            shots = [shots[index] for index in np.argsort(~off_centre, kind="stable")]
            self._last, self._given = shots[-1].base, True
        return shots

    @property
    def _has_turned(self) -> bool:
        yaws = np.sort([shot.base.yaw for shot in self._shots.values()] or [0.0])
        spread = math.tau - np.diff(yaws, append=yaws[0] + math.tau).max()
        newest = next(reversed(self._shots.values()), None)
        afresh = (
            not (self._given and self._last and newest)
            or self._last.distance_to(newest.base.point) > _TURNS_APART
        )
        return bool(spread >= (_TURN if afresh else _FULL_TURN))
