"""`Image` and `CompressedImage` as arrays."""

import re
import struct
from typing import Any

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Image
from scoa_ros.errors import ScoaError

MAX_PIXELS = 40_000_000

# Channels, and the conversion to RGB. OpenCV names a Bayer pattern by its second row.
_LAYOUTS: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
}
_ALIASES = {"yuv422": "uyvy", "yuv422_yuy2": "yuyv", "8uc1": "mono8", "8uc3": "bgr8"}
_DEPTH_UNITS = {"16uc1": ("u2", 0.001), "mono16": ("u2", 0.001), "32fc1": ("f4", 1.0)}


def is_depth(message: Any) -> bool:
    encoding = getattr(message, "encoding", "") or message.format
    return encoding.lower().startswith(("16uc1", "32fc1"))


def picture(message: Any) -> Image:
    if hasattr(message, "format"):
        return _decompressed(message)
    layout, bits = _layout(message.encoding)
    if layout not in _LAYOUTS:
        raise ScoaError(
            f"Images encoded as {message.encoding!r} cannot be used as pictures. Choose a topic "
            "with RGB, BGR, mono, Bayer or YUV 4:2:2 images, or a compressed one."
        )
    channels, conversion = _LAYOUTS[layout]
    pixels = _pixels(message, "u2" if bits == "16" else "u1", channels)
    if bits == "16":
        # Sensors of 10 to 14 bits leave the top ones empty.
        pixels = (pixels >> max(int(pixels.max()).bit_length() - 8, 0)).astype(np.uint8)
    return np.ascontiguousarray(pixels) if conversion is None else cv2.cvtColor(pixels, conversion)


def depth(message: Any) -> Floats:
    """Metres; NaN where unknown."""
    if hasattr(message, "format"):
        return _decompressed_depth(message)
    if message.encoding.lower() not in _DEPTH_UNITS:
        raise ScoaError(f"Depth must be 16UC1 or 32FC1, not {message.encoding!r}. Check the topic.")
    kind, unit = _DEPTH_UNITS[message.encoding.lower()]
    metres = _pixels(message, kind, 1)[..., 0] * np.float32(unit)
    return np.where(np.isfinite(metres) & (metres > 0), metres, np.float32("nan"))


def _layout(encoding: str) -> tuple[str, str]:
    name = _ALIASES.get(encoding.lower(), encoding.lower())
    layout = re.sub("(8|16)$", "", name)
    return layout, name[len(layout) :]


def _pixels(message: Any, kind: str, channels: int) -> Floats:
    height, width, step = message.height, message.width, message.step
    element = np.dtype((">" if message.is_bigendian else "<") + kind)
    row = width * channels * element.itemsize
    if not 0 < height * width <= MAX_PIXELS:
        raise ScoaError(f"An image is {width}x{height}. Set the camera to at most 40 megapixels.")
    if step < row or len(message.data) < (height - 1) * step + row:
        raise ScoaError(f"A {width}x{height} image has too few bytes. Check the camera's driver.")
    strides = step, channels * element.itemsize, element.itemsize
    return np.ndarray((height, width, channels), element, message.data, strides=strides)


def _decompressed(message: Any) -> Image:
    data = np.frombuffer(message.data, np.uint8)
    bgr = cv2.imdecode(data, cv2.IMREAD_COLOR) if len(data) else None
    if bgr is None:
        raise ScoaError(
            f"A compressed image of format {message.format!r} is damaged, or not JPEG or PNG. "
            "Choose the raw topic."
        )
    # image_transport compresses a Bayer mosaic as it is, and names its pattern in the format.
    source, _, stored = message.format.partition(";")
    if source.startswith("bayer") and "bgr8" not in stored:
        conversion = _LAYOUTS[_layout(source)[0]][1]
        return cv2.cvtColor(bgr[..., 0], conversion or 0)
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def _decompressed_depth(message: Any) -> Floats:
    """compressedDepth puts 12 bytes before its PNG, and stores float depth as an inverse."""
    data = bytes(message.data)
    start = data.find(b"\x89PNG", 0, 16)
    stored = (
        None
        if start < 0
        else cv2.imdecode(np.frombuffer(data[start:], np.uint8), cv2.IMREAD_UNCHANGED)
    )
    if stored is None or stored.dtype != np.uint16:
        raise ScoaError(f"Depth of format {message.format!r} is no 16-bit PNG. Use the raw topic.")
    values = np.where(stored > 0, stored, np.float32("nan"))
    if message.format.lower().startswith("32fc1"):
        scale, offset = struct.unpack_from("<ff", data, 4)
        return np.asarray(scale / (values - offset))
    return values / 1000
