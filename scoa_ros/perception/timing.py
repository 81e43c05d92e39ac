"""How far a camera's clock is from the odometry's, as a turn's own pictures show it."""

import math
from dataclasses import replace

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Image
from scoa_ros.geometry.camera import Frame
from scoa_ros.perception.stitching import stitch

LARGEST_OFFSET = 2.5
"""Seconds, either way."""
_ROWS = 450
"""Of the panorama that strips are cut from."""
_OUTLIER = math.radians(3)


def thumbnail(picture: Image) -> Floats:
    """Small, and the same at any exposure."""
    small = cv2.resize(picture, (48, 36), interpolation=cv2.INTER_AREA).mean(axis=-1)
    return np.asarray(small / (small.mean() + 1))


def has_settled(start: Floats | None, earlier: Floats | None, now: Floats) -> bool:
    """Whether thumbnails show a move from `start` that is over."""
    if earlier is None:
        return False
    moving = np.abs(now - earlier).mean()
    return bool(moving < 0.015 and (start is None or np.abs(now - start).mean() > 2 * moving))


def strip(frame: Frame) -> Floats:
    """The frame in grey, projected so that a turn only shifts it sideways."""
    scale = _ROWS / math.pi / frame.camera.fx
    size = round(frame.camera.width * scale), round(frame.camera.height * scale)
    image = cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA)
    camera = replace(frame.camera.resized(*size), fx=_ROWS / math.pi)
    panorama = stitch([Frame(image, camera, frame.odom_from_optical)], frame.facing)
    rows = panorama.covered.sum(axis=1)
    rows = rows > 0.93 * np.median(rows[rows > 0])
    columns = panorama.covered[rows].all(axis=0)
    grey = cv2.cvtColor(panorama.image[rows][:, columns], cv2.COLOR_RGB2GRAY).astype(np.float32)
    return np.asarray(grey - cv2.GaussianBlur(grey, (0, 0), 6))


def turn_between(before: Floats, after: Floats) -> float | None:
    """Radians counter-clockwise; None if the two strips have too little in common."""
    rows, width = np.minimum(before.shape, after.shape)
    before, after = before[:rows, :width], after[:rows, :width]
    spectra = np.fft.rfft([before, after], 2 * width)
    shifts = np.arange(-(reach := width * 3 // 4), reach + 1)
    products = np.fft.irfft((spectra[0].conj() * spectra[1]).sum(axis=0))[shifts]
    energy = [np.append(0, (part**2).sum(axis=0).cumsum()) for part in (before, after)]
    left, right = np.maximum(-shifts, 0), np.maximum(shifts, 0)
    overlap = (energy[0][width - right] - energy[0][left]) * (
        energy[1][width - left] - energy[1][right]
    )
    likeness = products / np.sqrt(overlap + 1e3)
    peak = int(likeness[1:-1].argmax()) + 1
    low, top, high = likeness[peak - 1 : peak + 2]
    if top < 0.6:
        return None
    return (
        float(shifts[peak] + (low - high) / (2 * (low - 2 * top + high) - 1e-9)) * math.pi / _ROWS
    )


def clock_offset(pairs: Floats, stamps: Floats, yaws: Floats) -> float:
    """Seconds to add to the camera's stamps. Each row of `pairs` holds the stamps of two frames and
    the turn seen between them. Only a change of speed shows an offset; with none, it is 0."""
    if len(pairs) < 3:
        return 0.0
    offsets = np.arange(-LARGEST_OFFSET, LARGEST_OFFSET, 0.002).round(3)
    turned = np.diff(np.interp(pairs[:, :2] + offsets[:, None, None], stamps, np.unwrap(yaws)))[
        ..., 0
    ]
    misses = np.abs(turned - pairs[:, 2])
    # A wrong match weighs little more than a poor one, and a near offset wins a tie.
    costs = np.log1p(misses / _OUTLIER).sum(axis=1) + 0.02 * np.abs(offsets)
    best, unmoved = costs.argmin(), costs[np.abs(offsets).argmin()]
    return float(offsets[best]) if costs[best] < 0.85 * unmoved - 0.1 else 0.0
