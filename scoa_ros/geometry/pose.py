"""Planar poses and angles, in metres and radians counter-clockwise (REP 103)."""

import math
from typing import NamedTuple, TypeVar

import numpy as np

from scoa_ros.arrays import Floats

Angle = TypeVar("Angle", float, Floats)


def wrap(angle: Angle) -> Angle:
    """The same direction in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


def direction(angle: float | Floats) -> Floats:
    """Unit vectors, with x and y on the last axis."""
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def angle_of(vectors: Floats) -> Floats:
    return np.arctan2(vectors[..., 1], vectors[..., 0])


def length_of(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


class Pose(NamedTuple):
    x: float
    y: float
    yaw: float

    @classmethod
    def at(cls, point: Floats, yaw: float | Floats = 0.0) -> "Pose":
        return cls(float(point[0]), float(point[1]), wrap(float(yaw)))

    @classmethod
    def of(cls, matrix: Floats) -> "Pose":
        """The planar part of a 4x4 transform."""
        return cls.at(matrix[:2, 3], angle_of(matrix[:2, 0]))

    @property
    def point(self) -> Floats:
        return np.array([self.x, self.y])

    @property
    def matrix(self) -> Floats:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.array([[cos, -sin, 0, self.x], [sin, cos, 0, self.y], [0, 0, 1, 0], [0, 0, 0, 1]])

    def place(self, points: Floats) -> Floats:
        """Points given in this pose's frame, in its parent's."""
        return points @ self.matrix[:2, :2].T + self.point

    def then(self, step: "Pose") -> "Pose":
        """Where a step, given in this pose's frame, ends."""
        return Pose.at(self.place(step.point), self.yaw + step.yaw)

    def inverse(self) -> "Pose":
        return Pose.at(-self.point @ self.matrix[:2, :2], -self.yaw)

    def distance_to(self, point: Floats) -> float:
        return float(length_of(point - self.point))
