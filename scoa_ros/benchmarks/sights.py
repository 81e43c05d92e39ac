"""What the captions of a building's viewpoints name: the `robot` configuration's detector here."""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.benchmarks.views import captions
from scoa_ros.perception.vocabulary import EVERYDAY, LANDMARKS, singular

WORDS = (
    *EVERYDAY, "bathroom", "bedroom", "closet", "dining room", "hallway", "kitchen", "living room",
    "office", "laundry room", "patio", "garage", "gym", "pool", "tree", "balcony", "bar", "cabinet",
    "chandelier", "couch", "painting", "plant", "railing", "staircase", "statue", "stove", "tv",
    "tub", "tile",
)  # fmt: skip
STEERED_BY = np.isin(WORDS, [*LANDMARKS, "couch", "staircase", "stove", "tv", "painting", "plant"])
SECTORS = np.pi / 2 - np.arange(8) * np.pi / 4
"""The bearings of a viewpoint's sectors, anticlockwise from +x."""
_ALIKE = 0.65


class Sights:
    """Arrays are viewpoints x sectors: the share of a sector's three captions that name a thing."""

    def __init__(self, data: Data, building: Building) -> None:
        self._lines = defaultdict[str, list[int]](list)
        self._count = len(lines := captions(data, building))
        for number, line in enumerate(lines):
            for term in _terms(line):
                self._lines[term].append(number)
        self.words: Floats = np.stack([self._naming(word) for word in WORDS], axis=-1)

    def of_target(self, name: str, likeness: Floats) -> Floats:
        """Three such arrays: for the name, for its last word, and for any of `WORDS` much like it.
        `likeness` is the cosine of each of those with the name."""
        alike = (self.words * (likeness > _ALIKE)).max(axis=-1)
        return np.stack([self._naming(name), self._naming(name.rpartition(" ")[2]), alike], axis=-1)

    def _naming(self, name: str) -> Floats:
        named = np.zeros(self._count, np.float32)
        named[self._lines.get(singular(name.lower()).replace(" ", ""), [])] = 1
        return np.asarray(named.reshape(-1, len(SECTORS), 3).mean(axis=-1))


@cache
def _terms(line: str) -> set[str]:
    """Words and pairs of words, since a target may be "trashcan" or "trash can"."""
    words = list(map(_singular, re.findall("[a-z]+", line.lower())))
    return {*words, *map("".join, pairwise(words))}


_singular = cache(singular)
