"""A run's folder. It holds the latest run, and keeps each earlier one under `earlier/`."""

import json
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from scoa_ros.arrays import Image
from scoa_ros.errors import ScoaError
from scoa_ros.files import writable, write_atomically
from scoa_ros.geometry.grid import INSCRIBED, LETHAL, UNKNOWN, Grid
from scoa_ros.report.page import page
from scoa_ros.search.record import Run

_OF_A_RUN = ("run.json", "report.html", "map.png", "panorama-[0-9][0-9][0-9]*.jpg")


def write(run: Run, out: Path, **more: Any) -> Path:
    """Gives the report's path. `more` goes into the record."""
    record = run.to_json() | more
    try:
        set_aside(writable(out), *_OF_A_RUN)
        for seen, entry in zip(run.panoramas, record["panoramas"], strict=True):
            (out / entry["image"]).write_bytes(seen.jpeg)
        if grid := run.costmap:
            (out / "map.png").write_bytes(cv2.imencode(".png", shaded(grid))[1].tobytes())
            size = (np.array(grid.cells.shape[::-1]) * grid.resolution).tolist()
            record["map"] = {"image": "map.png", "origin": grid.origin, "size": size}
        return rewrite(record, out)
    except OSError as error:
        raise ScoaError(f"Cannot save the run in {out}: {error.strerror}.") from error


def shaded(grid: Grid) -> Image:
    kinds = [grid.cells == LETHAL, grid.cells == INSCRIBED, grid.cells == UNKNOWN]
    return np.select(kinds, [40, 240, 205], 255).astype(np.uint8)[::-1]


def rewrite(record: dict[str, Any], out: Path) -> Path:
    write_atomically(out / "run.json", json.dumps(record).encode() + b"\n")
    write_atomically(out / "report.html", page(record, out).encode())
    return out / "report.html"


def read(out: Path) -> dict[str, Any]:
    return dict(json.loads((out / "run.json").read_bytes()))


def set_aside(out: Path, *patterns: str) -> None:
    if files := [file for pattern in patterns for file in out.glob(pattern)]:
        ended = datetime.fromtimestamp(files[0].stat().st_mtime)
        (out / "earlier").mkdir(exist_ok=True)
        keep = Path(tempfile.mkdtemp(prefix=f"{ended:%Y-%m-%dT%H%M%S}-", dir=out / "earlier"))
        for file in files:
            file.rename(keep / file.name)
