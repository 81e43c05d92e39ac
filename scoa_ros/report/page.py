"""report.html: one file, with its pictures inside it."""

import base64
import math
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from scoa_ros.arrays import Image
from scoa_ros.dialogue.questions import POINTING
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.panorama import VIEW_CAMERA, Panorama

_WIDTH = 1440
_VIEW = VIEW_CAMERA.resized(320, 240)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("scoa_ros.report", ""),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(record: dict[str, Any], folder: Path) -> str:
    """`folder` holds the pictures that the record names."""
    questions, stops = iter(record["questions"]), []
    steps: dict[int, list[dict[str, Any]]] = {}
    for number, step in enumerate(record["steps"], 1):
        question = next(questions, None) if step["decision"] == "ask" else None
        steps.setdefault(step["panorama"], []).append(
            step | {"number": number, "question": question}
        )
    for number, seen in enumerate(record["panoramas"]):
        panorama = Panorama.read(folder / seen["image"])
        for step in steps.get(number, []):
            if step["question"] and step["question"]["kind"] in POINTING:
                step["view"] = _inline(panorama.view(step["question"]["heading"], camera=_VIEW))
        stops.append(seen | _band(panorama) | {"steps": steps.get(number, [])})
    picture = record.get("map") and (folder / record["map"]["image"]).read_bytes()
    return _TEMPLATES.get_template("report.html").render(
        run=record,
        stops=stops,
        floor=picture and _data_uri(picture, "png"),
        bounds=_bounds(record),
        plot=_plot(stops) if stops else None,
        degrees=math.degrees,
    )


def _band(panorama: Panorama) -> dict[str, Any]:
    """The rows that the camera covered, and their elevations in degrees."""
    height = len(panorama.image)
    shares = panorama.covered.mean(axis=1)
    rows = np.flatnonzero(shares >= 0.5 * shares.max())
    band, scale = panorama.image[rows[0] : rows[-1] + 1], _WIDTH / 2 / height
    small = cv2.resize(band, (_WIDTH, math.ceil(len(band) * scale)), interpolation=cv2.INTER_AREA)
    return {
        "band": _inline(small),
        "top": 90 - rows[0] * 180 / height,
        "tall": len(band) * 180 / height,
    }


def _plot(stops: list[dict[str, Any]]) -> dict[str, Any]:
    """Questions and, where the target's place is known, the running reward, on 300 x 80."""
    asked = [sum(bool(step["question"]) for step in stop["steps"]) for stop in stops]
    plot: dict[str, Any] = {"questions": asked, "most": max(*asked, 1), "width": 300 / len(stops)}
    if any("reward" in step for step in stops[0]["steps"]):
        totals = np.cumsum([sum(step["reward"] for step in stop["steps"]) for stop in stops])
        low, high = min(totals.min(), 0), max(totals.max(), 1)
        heights = 80 - 80 * (totals - low) / (high - low)
        points = (f"{(n + 0.5) * plot['width']:.1f},{y:.1f}" for n, y in enumerate(heights))
        plot |= {"line": " ".join(points), "low": low, "high": high}
    return plot


def _bounds(record: dict[str, Any]) -> list[float]:
    """The map's SVG view box, in metres with y down."""
    points = [pose[:2] for pose in record["path"]] + [p["pose"][:2] for p in record["panoramas"]]
    points += [goal[:2] for goal in record["goals"]]
    points += np.reshape(record.get("targets", []), (-1, 2)).tolist()
    if floor := record.get("map"):
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * floor["size"]
        points += Pose(*floor["origin"]).place(corners).tolist()
    flipped = np.array(points or [[0, 0]]) * (1, -1)
    low, high = flipped.min(axis=0) - 0.5, flipped.max(axis=0) + 0.5
    return list(np.round([*low, *(high - low)], 2).tolist())


def _inline(image: Image) -> str:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return _data_uri(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes(), "jpeg")


def _data_uri(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
