"""Frames from a turn on the spot, laid into one panorama by their poses alone."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.camera import Camera, Frame
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.perception.panorama import MAX_WIDTH, Panorama


def widest_gap(frames: Sequence[Frame]) -> float:
    """Radians of horizon, in one piece, that none of the frames shows."""
    facings, halves = np.transpose([(frame.facing, frame.sweep / 2) for frame in frames])
    edges = (facings + halves)[:, None]
    covered = (np.abs(wrap(edges - facings)) < halves - 1e-6).any(axis=1)
    gaps = ((facings - halves - edges + 1e-6) % math.tau).min(axis=1)
    return float(gaps[~covered].max(initial=0))


def stitch(frames: Sequence[Frame], yaw: float) -> Panorama:
    canvas = Canvas(frames[0].camera, yaw)
    for frame in frames:
        canvas.paint(frame)
    return canvas.panorama


class Canvas:
    """A panorama in the making, centred on `yaw`, an angle in the frames' odometry frame."""

    def __init__(self, camera: Camera, yaw: float) -> None:
        self.yaw, height = yaw, min(round(math.pi * camera.fx), MAX_WIDTH // 2)
        self._image = np.zeros((height, 2 * height, 3), np.uint8)
        self._best = np.zeros((height, 2 * height), np.float32)
        self._ranges: Floats | None = None

    @property
    def panorama(self) -> Panorama:
        return Panorama(self._image, self._best > 0, self._ranges)

    def paint(self, frame: Frame) -> None:
        camera, picture, facing, best = frame.camera, frame.image, frame.facing, self._best
        height, width = best.shape
        if (shrink := height / math.pi / camera.fx) < 0.7:
            size = round(camera.width * shrink), round(camera.height * shrink)
            camera = camera.resized(*size)
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        if frame.depth is not None and self._ranges is None:
            self._ranges = np.full_like(best, np.nan)
        tilt = (Pose(0, 0, -facing).matrix @ frame.odom_from_optical)[:3, :3]
        patch = _patch(camera, tuple((tilt.round(3) + 0.0).ravel()), height)
        colours = cv2.remap(picture, patch.pixels, None, cv2.INTER_LINEAR)
        left = (patch.left - round((facing - self.yaw) / math.pi * height)) % width
        rows = slice(patch.top, patch.top + len(colours))
        # A patch that runs off the right edge goes on at the left.
        split = min(width - left, colours.shape[1])
        for start, part in (left, np.s_[:, :split]), (0, np.s_[:, split:]):
            if not (columns := colours[part].shape[1]):
                continue
            # Each pixel comes from the frame that saw it most squarely: blending would show
            # near things twice, since the camera does not turn about its own centre.
            region = rows, slice(start, start + columns)
            better = patch.squareness[part] > best[region]
            np.maximum(best[region], patch.squareness[part], out=best[region])
            cv2.copyTo(colours[part], better.view(np.uint8), self._image[region])
            if self._ranges is not None:
                np.copyto(self._ranges[region], _ranges(frame, camera, patch)[part], where=better)


class _Patch(NamedTuple):
    """The part of a panorama that a camera facing straight ahead fills."""

    top: int
    left: int
    pixels: Floats
    squareness: Floats
    """The cosine from the optical axis; zero outside the picture."""
    range_per_depth: Floats


@lru_cache(maxsize=8)
def _patch(camera: Camera, tilt: tuple[float, ...], height: int) -> _Patch:
    def project(rows: Floats, columns: Floats) -> tuple[Floats, Floats, Floats]:
        heading = math.pi - (columns + 0.5) * math.pi / height
        elevation = math.pi / 2 - (rows[:, None] + 0.5) * math.pi / height
        level = np.cos(elevation)
        parts = level * np.cos(heading), level * np.sin(heading), np.sin(elevation)
        rays = np.stack(np.broadcast_arrays(*parts), axis=-1) @ np.reshape(tilt, (3, 3))
        pixels, inside = camera.project(rays)
        depth = camera.depth_of(rays)
        return pixels, depth * inside, level / np.maximum(depth, 1e-3)

    step = 16
    rough = project(np.arange(0, height, step), np.arange(0, 2 * height, step))[1]
    rows, columns = (
        np.arange(max(int(seen.min()) - 1, 0) * step, min(int(seen.max() + 2) * step, limit))
        for seen, limit in zip(np.nonzero(rough), (height, 2 * height), strict=True)
    )
    return _Patch(rows[0], columns[0], *(a.astype(np.float32) for a in project(rows, columns)))


def _ranges(frame: Frame, camera: Camera, patch: _Patch) -> Floats:
    if frame.depth is None:
        return np.full_like(patch.squareness, np.nan)
    depth = cv2.resize(frame.depth, (camera.width, camera.height), interpolation=cv2.INTER_NEAREST)
    along_axis = cv2.remap(depth, patch.pixels, None, cv2.INTER_NEAREST)
    return np.asarray(along_axis * patch.range_per_depth)
