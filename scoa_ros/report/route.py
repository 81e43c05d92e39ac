"""A conversation with the guide, kept as a record and as a route on the map."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Ints
from scoa_ros.errors import ScoaError
from scoa_ros.files import write_atomically
from scoa_ros.geometry.grid import UNKNOWN
from scoa_ros.guide.homes import Home
from scoa_ros.guide.session import Guidance
from scoa_ros.report.folder import set_aside, shaded

_PIXELS_A_METRE, _WIDEST = 60, 3000
_BLUE, _GREEN, _GREY = (200, 110, 30), (70, 160, 30), (90, 90, 90)


def write(guidance: Guidance, home: Home, out: Path) -> dict[str, Any]:
    """Gives the record."""
    record = {"format": 1, **guidance.to_json(), "map": str(out / "route.png")}
    try:
        set_aside(out, "guide.json", "route.png")
        write_atomically(out / "route.png", picture(home, guidance))
        write_atomically(out / "guide.json", json.dumps(record).encode() + b"\n")
    except OSError as error:
        raise ScoaError(f"Cannot save the route in {out}: {error.strerror}.") from error
    return record


def picture(home: Home, guidance: Guidance) -> bytes:
    grid = home.chart.costmap.trimmed(home.chart.costmap.cells != UNKNOWN)
    zoom = min(_PIXELS_A_METRE * grid.resolution, _WIDEST / max(grid.cells.shape))
    image = cv2.cvtColor(cv2.resize(shaded(grid), None, fx=zoom, fy=zoom), cv2.COLOR_GRAY2BGR)
    image = np.pad(image, ((0, 0), (0, 100), (0, 0)), constant_values=255)  # For the labels.

    def pixels(points: Floats | list[Any]) -> Ints:
        local = grid.origin.inverse().place(np.asarray(points)) / grid.resolution * zoom
        return np.rint(local * (1, -1) + (0, len(image))).astype(np.int32)

    for mark in home.landmarks:
        x, y = pixels(mark.point).tolist()
        cv2.circle(image, (x, y), 3, _GREY, -1, cv2.LINE_AA)
        cv2.putText(
            image, mark.label, (x + 5, y), cv2.FONT_HERSHEY_SIMPLEX, 0.4, _GREY, 1, cv2.LINE_AA
        )
    if guidance.route:
        cv2.polylines(image, [pixels(guidance.route)], False, _BLUE, 4, cv2.LINE_AA)
        cv2.circle(image, pixels(guidance.route[-1]).tolist(), 11, _GREEN, -1, cv2.LINE_AA)
    if guidance.position:
        cv2.circle(image, pixels(guidance.position).tolist(), 11, _BLUE, -1, cv2.LINE_AA)
    return cv2.imencode(".png", image)[1].tobytes()
