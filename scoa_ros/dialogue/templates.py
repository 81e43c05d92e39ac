"""The wording of the `paper` configuration's questions: a template, an object and a direction."""

import math
import re

import numpy as np

from scoa_ros.arrays import Floats, Ints

TEMPLATES = (
    "should i go {dir} to the {obj} ?",
    "do i head {dir} towards the {obj} ?",
    "shall i move {dir} past the {obj} ?",
    "is the way {dir} by the {obj} ?",
    "is it {dir} beyond the {obj} ?",
    "should i try {dir} near the {obj} ?",
    "do i carry on {dir} to the {obj} ?",
    "would you go {dir} towards the {obj} ?",
    "am i meant to go {dir} by the {obj} ?",
    "is my next step {dir} to the {obj} ?",
    "does the route lead {dir} past the {obj} ?",
    "shall i look {dir} near the {obj} ?",
    "the {obj} is {dir} , should i go there ?",
    "i see the {obj} {dir} , is that the way ?",
    "is the {obj} {dir} on my way ?",
    "should i approach the {obj} {dir} ?",
    "do i pass the {obj} {dir} ?",
    "shall i make for the {obj} {dir} ?",
    "will the {obj} {dir} bring me closer ?",
    "is it best to head for the {obj} {dir} ?",
)

DIRECTIONS = (
    "straight ahead", "half right", "right", "back right",
    "behind me", "back left", "left", "half left",
)  # fmt: skip
"""Clockwise."""

OBJECTS = (
    "room", "hallway", "doorway", "door", "staircase", "railing", "window", "wall", "ceiling",
    "floor", "bathroom", "bedroom", "kitchen", "office", "patio", "closet", "table", "chair",
    "couch", "bed", "desk", "sink", "toilet", "shower", "mirror", "fireplace", "picture", "lamp",
    "television", "cabinet", "shelf", "counter", "bench", "plant", "curtain", "rug", "dresser",
    "refrigerator", "stove", "bathtub",
)  # fmt: skip
"""The first stands for a view that shows none of the others."""

_SYNONYMS = {
    "sofa": "couch", "tv": "television", "stairs": "staircase", "stair": "staircase",
    "painting": "picture", "tub": "bathtub", "armchair": "chair", "cupboard": "cabinet",
    "bookshelf": "shelf", "shelves": "shelf", "oven": "stove", "wardrobe": "closet",
}  # fmt: skip
_NUMBERS = {name + ending: n for n, name in enumerate(OBJECTS) for ending in ("", "s")}
_NUMBERS |= {word: _NUMBERS[name] for word, name in _SYNONYMS.items()}


def words_of(text: str) -> list[str]:
    return re.findall(r"[a-z]+|[?,]", text.lower())


def object_in(text: str) -> int:
    """The first that a caption or a label names, as an index into `OBJECTS`."""
    return next(filter(None, map(_NUMBERS.get, words_of(text))), 0)


def direction_of(clockwise: Floats) -> Ints:
    return np.rint(clockwise / math.tau * len(DIRECTIONS)).astype(int) % len(DIRECTIONS)


def worded(thing: int, direction: int) -> str:
    """Each object keeps to one template, so that a greedy decoder comes to use them all."""
    return TEMPLATES[thing % len(TEMPLATES)].format(obj=OBJECTS[thing], dir=DIRECTIONS[direction])


def spoken(question: str) -> str:
    text = re.sub(r"\bi\b", "I", re.sub(" ([?,])", r"\1", question))
    return text[:1].upper() + text[1:]
