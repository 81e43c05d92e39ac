"""R2R's paths (Anderson et al., 2018), with the directions that people wrote for them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from scoa_ros.benchmarks.atlases import atlas_of, shown
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.benchmarks.tasks import read_entries
from scoa_ros.guide.baselines.terrain import CONCEPTS, Terrain

UNSEEN = "r2r/R2R_val_unseen.json"


@dataclass(frozen=True)
class Trip:
    name: Any
    building: Building
    path: list[int]
    facing: float
    """Anticlockwise from +x."""
    instructions: list[str]


def trips(data: Data, file: Path) -> list[Trip]:
    def read(entry: dict[str, Any]) -> Iterator[Trip]:
        building, facing = data.building(entry["scan"]), math.pi / 2 - float(entry["heading"])
        path, texts = list(map(building.number, entry["path"])), entry["instructions"]
        if len(path) < 2 or not math.isfinite(facing + building.metres[path[0], path[-1]]):
            raise ValueError("it has no heading, or no path to a goal")
        if not (texts and isinstance(texts, list)):
            raise ValueError("it has no list of instructions")
        yield Trip(entry["path_id"], building, path, facing, [text.strip() for text in texts])

    return read_entries(file, read, "R2R")


def terrain_of(data: Data, some: Sequence[Trip], concepts: list[str]) -> Terrain:
    atlases = {trip.building.scan: atlas_of(data, trip.building.scan) for trip in some}
    wanted = concepts + [""] * (CONCEPTS - len(concepts))
    return Terrain(atlases, {s: shown(a.lines, a.seen, wanted) for s, a in atlases.items()})


def laid_out(terrain: Terrain, some: Sequence[Trip]) -> tuple[Tensor, Tensor]:
    """Their paths in a terrain, each padded with its last place; and their first headings."""
    most = max(len(trip.path) for trip in some)
    paths = [
        np.pad(trip.path, (0, most - len(trip.path)), "edge") + terrain.first[trip.building.scan]
        for trip in some
    ]
    return torch.tensor(np.array(paths)), torch.tensor([trip.facing for trip in some])
