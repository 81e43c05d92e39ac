"""Scoring directions, by where the follower ends up."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from scoa_ros.benchmarks.atlases import atlas_of
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.r2r import Trip, laid_out, terrain_of
from scoa_ros.evaluation.intervals import summarised
from scoa_ros.guide.atlas import NEAR
from scoa_ros.guide.baselines.terrain import Terrain
from scoa_ros.guide.checkpoint import Trained
from scoa_ros.guide.directions import describe
from scoa_ros.guide.routes import describable_route, shortest_route

_BATCH = 256


@torch.inference_mode()
def evaluate(data: Data, trips: list[Trip], trained: Trained, policy: str) -> dict[str, Any]:
    terrain = terrain_of(data, trips, trained.concepts)
    texts = [
        text
        for first in range(0, len(trips), _BATCH)
        for text in _written(data, terrain, trips[first : first + _BATCH], trained, policy)
    ]
    ours = _followed(terrain, list(zip(trips, texts, strict=True)), trained)
    theirs = _followed(terrain, [(t, text) for t in trips for text in t.instructions], trained)
    names = "success", "oracle_success", "spl", "error", "words", "turns"
    columns = {name: [episode[name] for episode in ours] for name in names}
    columns |= {f"human_{name}": [episode[name] for episode in theirs] for name in names}
    return summarised(columns) | {"episodes": ours}


def _written(
    data: Data, terrain: Terrain, trips: list[Trip], trained: Trained, policy: str
) -> list[str]:
    if policy in trained.speakers:
        speaker: Any = trained.speakers[policy]
        return trained.vocabulary.decode(
            speaker.say(speaker.read(terrain, *laid_out(terrain, trips)))
        )
    plan, texts = shortest_route if policy == "shortest" else describable_route, []
    for trip in trips:
        atlas = atlas_of(data, trip.building.scan)
        route = plan(atlas, trip.path[0], trip.path[-1])
        texts.append(" ".join(describe(atlas, route, facing=trip.facing)))
    return texts


def _followed(
    terrain: Terrain, told: Sequence[tuple[Trip, str]], trained: Trained
) -> list[dict[str, Any]]:
    """With the metrics of Anderson et al. (2018)."""
    episodes = []
    for first in range(0, len(told), _BATCH):
        trips, texts = zip(*told[first : first + _BATCH], strict=True)
        paths, facing = laid_out(terrain, trips)
        walks = trained.follower(terrain, trained.vocabulary.encode(texts), paths[:, 0], facing)[0]
        for trip, text, walk in zip(trips, texts, walks.numpy(), strict=True):
            building, walk = trip.building, walk - terrain.first[trip.building.scan]
            left, walked = (
                building.metres[walk, trip.path[-1]],
                building.metres[walk[:-1], walk[1:]].sum(),
            )
            episodes.append(
                {
                    "path_id": trip.name,
                    "directions": text,
                    "trajectory": [building.names[n] for n in walk[np.diff(walk, prepend=-1) != 0]],
                    "success": bool(left[-1] < NEAR),
                    "oracle_success": bool(left.min() < NEAR),
                    "spl": float((left[-1] < NEAR) * left[0] / max(left[0], walked, 1e-9)),
                    "error": float(left[-1]),
                    "turns": text.lower().split().count("turn"),
                    "words": len([word for word in text.split() if word not in ".,"]),
                }
            )
    return episodes
