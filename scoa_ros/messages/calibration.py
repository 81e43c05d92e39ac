"""`CameraInfo` as a camera model."""

import math
from typing import Any

import numpy as np

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Camera, Sphere

_COEFFICIENTS = {"plumb_bob": 8, "rational_polynomial": 14, "equidistant": 4, "fisheye": 4}
_OR_FOV = "or give its horizontal field of view in degrees as fov_deg."


def camera(info: Any, width: int, height: int, *, fov: float, rectified: bool = False) -> Camera:
    """For images of this size. A `fov`, in radians, takes the place of the calibration."""
    if fov == math.tau:
        if width < 1.9 * height:
            raise ScoaError(
                f"A {width}x{height} picture is not of 360 degrees. Publish an equirectangular "
                "one, at least twice as wide as it is high."
            )
        return Sphere.of_size(width, height)
    if fov:
        return Camera.pinhole(width, height, fov)
    k, p, d = (_field(info, name) for name in "kpd")
    has_k, has_p = (len(matrix) > 0 and matrix[0] > 0 for matrix in (k, p))
    if not (has_k or has_p):
        raise ScoaError(f"The camera has no calibration. Publish its camera_info, {_OR_FOV}")
    use_p = has_p and (rectified or not has_k)
    (fx, _, cx), (_, fy, cy) = (p.reshape(3, 4) if use_p else k.reshape(3, 3))[:2, :3].tolist()
    model, distortion = info.distortion_model or "plumb_bob", ()
    if d.any() and not (rectified or use_p):
        if model not in _COEFFICIENTS:
            raise ScoaError(f"The distortion model {model!r} is unknown. Use the rectified image.")
        distortion = tuple(np.pad(d, (0, 14))[: _COEFFICIENTS[model]].tolist())
    size = np.array([info.width or width, info.height or height])
    if info.roi.width and info.roi.height:
        size = np.array([info.roi.width, info.roi.height])
        cx, cy = cx - info.roi.x_offset, cy - info.roi.y_offset
    elif not _is_central(cx, cy, size):
        # Drivers also state the sensor's size beside a calibration of the stream's.
        size = np.array([width, height])
        if not _is_central(cx, cy, size):
            raise ScoaError(
                f"The calibration's centre ({cx:.0f}, {cy:.0f}) does not fit {width}x{height} "
                f"images. Calibrate the camera again, {_OR_FOV}"
            )
    # A stream of another shape is the middle of the calibrated one, with square pixels.
    kept = np.rint(np.array([width, height]) * (size / (width, height)).min()).astype(int)
    cx, cy = ((cx, cy) - (size - kept) / 2).tolist()
    fisheye = bool(distortion) and _COEFFICIENTS[model] == 4
    calibrated = Camera(int(kept[0]), int(kept[1]), fx, fy, cx, cy, distortion, fisheye)
    return calibrated.resized(width, height)


def _is_central(cx: float, cy: float, size: np.ndarray) -> bool:
    return bool((np.abs((cx, cy) / size - 0.5) < 0.2).all())


def _field(info: Any, name: str) -> np.ndarray:
    """ROS 1 spells these in capitals."""
    return np.nan_to_num(np.array(getattr(info, name, getattr(info, name.upper(), ())), float))
