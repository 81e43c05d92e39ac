"""The rooms and things that the guide can name, and the terms that a text comes down to."""

import re
from functools import lru_cache
from itertools import pairwise

from scoa_ros.perception.vocabulary import LANDMARKS, STAIRS, singular

# fmt: off
ROOMS = (
    "bathroom", "bedroom", "closet", "dining room", "hallway", "kitchen", "living room", "office",
    "utility room", "entryway", "family room", "garage", "library", "laundry room", "meeting room",
    "lounge", "porch", "game room", "stairwell", "gym", "garden", "balcony", "bar", "spa", "other",
)
"""All but the last can be asked about."""
STEERED_BY = (*LANDMARKS, STAIRS, "bench", "stove", "statue", "chandelier", "mirror")
THINGS = (
    *STEERED_BY, "picture", "window", "pillow", "towel", "shelf", "stool", "trash can", "fan",
    "vase", "curtain", "ottoman", "microwave", "clock", "rug", "column", "monitor", "toilet paper",
    "shower curtain", "basket", "beam", "light", "vent",
)
_SYNONYMS = {
    "couch": "sofa", "settee": "sofa", "loveseat": "sofa", "sectional": "sofa", "tv": "television",
    "telly": "television", "fridge": "refrigerator", "tub": "bathtub", "bath": "bathtub",
    "staircase": STAIRS, "stairway": STAIRS, "stair": STAIRS, "gray": "grey", "wooden": "wood",
    "bookcase": "bookshelf", "cabinet": "cupboard", "countertop": "counter", "washbasin": "sink",
    "painting": "picture", "photo": "picture", "cushion": "pillow", "carpet": "rug",
    "washer": "washing machine", "trashcan": "trash can", "bin": "trash can", "pillar": "column",
    "patio": "porch",
    "restroom": "bathroom", "washroom": "bathroom", "loo": "bathroom", "hall": "hallway",
    "corridor": "hallway", "foyer": "entryway", "study": "office", "livingroom": "living room",
}
_EMPTY = set(re.findall(r"\w+", """
    a about actually all also am an and any are as at be been being both but by can could d did do
    does for from go going had has have here hi hello hey how i if im in into is it its just kind
    know like ll look looking looks m maybe me more my now of oh ok okay on one or other please re
    really s see seems so some sorry sort stand standing t than thanks that the their them then
    there these they thing think this those to too up ve very view was we well were what where
    which while who will with would yeah yep yes you your robot near next beside close front
"""))
# fmt: on
_CLAUSE = re.compile(r"[.,;:!?\n]|\bbut\b")
_DENIAL = re.compile(r"\b(no|not|without|nowhere|cannot|\w+n't|cant|dont|isnt)\b.*")


def clauses(text: str) -> list[str]:
    """In lower case, and without what they deny."""
    parts = _CLAUSE.split(text.lower().replace("\u2019", "'"))
    return [kept for part in parts if terms(kept := _DENIAL.sub("", part).strip())]


def plain_words(text: str) -> list[str]:
    """Singular, and with one word for each set of synonyms."""
    return [part for word in re.findall("[a-z]+", text.lower()) for part in _plain(word)]


@lru_cache(200_000)
def terms(text: str) -> tuple[str, ...]:
    """Its telling words, and the pairs of them that stand together."""
    words = ["" if word in _EMPTY else word for word in plain_words(text)]
    pairs = (f"{one} {other}" for one, other in pairwise(words) if one and other)
    return tuple(dict.fromkeys([*filter(None, words), *pairs]))


def term_for(name: str) -> str:
    """The one that shows that a text names a room or a thing."""
    return {"potted plant": "plant", "stairwell": STAIRS}.get(name, name)


@lru_cache(50_000)
def _plain(word: str) -> list[str]:
    one = word if word in _EMPTY else singular(word)
    return _SYNONYMS.get(one, one).split()
