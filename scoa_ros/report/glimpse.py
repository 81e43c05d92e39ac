"""The view that a question is about, for whoever answers it at a terminal."""

import cv2

from scoa_ros.arrays import Image
from scoa_ros.perception.panorama import Panorama


def view_of(jpeg: bytes, heading: float) -> Image | None:
    """None if the camera did not face that way."""
    view = Panorama.of_jpeg(jpeg).view(heading)
    return view if (view.max(axis=-1) > 2).mean() > 0.3 else None


def in_characters(view: Image, columns: int) -> str:
    """Each character is two pixels: a half block in one colour, on another."""
    rows = 2 * round(columns * len(view) / view.shape[1] / 2)
    small = cv2.resize(view, (columns, rows), interpolation=cv2.INTER_AREA).tolist()
    cell = "\x1b[38;2;{};{};{};48;2;{};{};{}m\u2580".format
    lines = zip(small[::2], small[1::2], strict=True)
    return "\n".join(
        "".join(cell(*top, *bottom) for top, bottom in zip(*line, strict=True)) + "\x1b[0m"
        for line in lines
    )
