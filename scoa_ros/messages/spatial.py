"""Stamps, transforms, scans and grids."""

from typing import Any

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of
from scoa_ros.geometry.transforms import Placement, matrix_of

MAX_GRID_CELLS = 100_000_000


def stamp_of(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


def frame_of(message: Any) -> str:
    return str(message.header.frame_id.lstrip("/"))


def placement(position: Any, turn: Any) -> Placement:
    return position.x, position.y, position.z, turn.x, turn.y, turn.z, turn.w


def pose_of(pose: Any) -> Pose:
    return Pose.of(matrix_of(placement(pose.position, pose.orientation)))


def scan(message: Any, odom_from_lidar: Floats) -> Scan:
    """The lidar may be mounted any way round, or upside down."""
    ranges = np.array(message.ranges, float)
    returned = (ranges > max(message.range_min, 0)) & (ranges < (message.range_max or np.inf))
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    rays = direction(angles) @ odom_from_lidar[:2, :2].T
    ranges = np.where(returned, ranges * length_of(rays), np.inf)
    return Scan(Pose.at(odom_from_lidar[:2, 3]), angle_of(rays), ranges)


def grid(message: Any) -> Grid:
    info = message.info
    size = f"{info.width}x{info.height} cells of {info.resolution:g} m"
    if not (0 < info.width * info.height == len(message.data) <= MAX_GRID_CELLS):
        raise ScoaError(f"A map of {size} is empty, cut short or over 100 million cells. Check it.")
    if not 0.005 <= info.resolution <= 0.5:
        raise ScoaError(f"A map has {size}. Use a resolution from 0.005 to 0.5 m.")
    cells = np.array(message.data, np.int8).reshape(info.height, info.width)
    return Grid(cells, round(float(info.resolution), 6), pose_of(info.origin))
