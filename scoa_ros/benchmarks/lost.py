"""The simulated lost person of a benchmark, who answers from the ground truth."""

from functools import cache

import numpy as np

from scoa_ros.arrays import Mask
from scoa_ros.benchmarks.folder import Data
from scoa_ros.guide.clues import FACTS
from scoa_ros.guide.lexicon import plain_words, term_for

_ROOMS = (
    "bathroom", "bedroom", "closet", "dining room", "entryway", "family room", "garage", "hallway",
    "library", "laundry room", "kitchen", "living room", "meeting room", "lounge", "office",
    "porch", "game room", "stairwell", "bathroom", "utility room", "family room", "gym", "garden",
    "balcony", "other", "bar", "other", "dining room", "spa", "other", "other",
)  # fmt: skip
"""By the line of Matterport's region_label.txt. A toilet is a bathroom, a TV room a family room."""


@cache
def truths(data: Data, scan: str) -> Mask:
    """Viewpoints x `FACTS`. Only a simulated person and training's labels may know them."""
    names, rooms = data.building(scan).names, data.table("rooms/house_panos_gt.json").get(scan, {})
    table = np.zeros((len(names), len(FACTS)), bool)
    for row, name in zip(table, names, strict=True):
        row[FACTS.index(_ROOMS[rooms.get(name, -1)])] = True
        for box in data.read(f"reverie/data/BBox/{scan}_{name}.json")[name].values():
            row[_kinds(box["name"])] = True  # Each lies within 3 m.
    return table


@cache
def _kinds(label: str) -> list[int]:
    """A dining chair is a chair, and a table lamp is no table."""
    name = " " + " ".join(plain_words(label))
    return [
        number
        for number, fact in enumerate(FACTS)
        if number > FACTS.index("other") and name.endswith(f" {term_for(fact)}")
    ]
