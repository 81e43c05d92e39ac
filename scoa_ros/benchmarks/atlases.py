"""A Matterport house as the guide knows it: from the perception files alone."""

from functools import cache

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.views import captions
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.lexicon import ROOMS, THINGS, term_for, terms

_CAPTIONS = 24
_SECTORS = (2 - np.arange(8)) % 8
"""NavGPT's run clockwise from +y."""


@cache
def atlas_of(data: Data, scan: str) -> Atlas:
    building = data.building(scan)
    views = np.reshape([line.strip() for line in captions(data, building)], (-1, 8, 3))
    summaries = data.read(f"navgpt/observations_summarized/{scan}_summarized.json")
    objects = data.table("mic_clip/obj_type_top3-VitB32.json")
    more = [
        [summaries.get(name, ""), ", ".join(objects.get(f"{scan}_{name}", ()))]
        for name in building.names
    ]
    texts = np.hstack([views[:, _SECTORS].reshape(-1, _CAPTIONS), more])
    lines, seen = np.unique(texts, return_inverse=True)
    lines, seen = lines.tolist(), seen.reshape(texts.shape)
    landmarks = shown(lines, seen, list(map(term_for, THINGS)))
    rooms = shown(lines, seen, list(map(term_for, ROOMS))).sum(axis=1) + 0.05
    return Atlas(
        positions=building.positions,
        neighbours=building.neighbours,
        lines=lines,
        seen=seen,
        weights=np.ones(seen.shape, np.float32),
        landmarks=landmarks,
        rooms=rooms / rooms.sum(axis=1, keepdims=True),
        near=0.02 + 0.6 * np.tanh(landmarks.sum(axis=1) / 1.5),
    )


def shown(lines: list[str], seen: Floats, wanted: list[str]) -> Floats:
    """Viewpoints x sectors x terms: the share of the three captions that hold each."""
    columns = {term: column for column, term in enumerate(wanted)}
    named = np.zeros((len(lines), len(wanted)), np.float32)
    for row, line in zip(named, lines, strict=True):
        row[[columns[term] for term in terms(line) if term in columns]] = 1
    return np.asarray(named[seen[:, :_CAPTIONS].reshape(-1, 8, 3)].mean(axis=2))
