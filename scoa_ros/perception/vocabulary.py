"""The words that a target is told apart from, and the check on a target's name."""

import unicodedata

from scoa_ros.errors import ScoaError

MAX_NAME_LENGTH = 80
STAIRS = "stairs"

# fmt: off
LANDMARKS = (
    "armchair", "bathtub", "bed", "bicycle", "bookshelf", "chair", "coffee table", "counter",
    "cupboard", "desk", "dresser", "fireplace", "lamp", "nightstand", "office chair", "oven",
    "piano", "potted plant", "refrigerator", "shower", "sink", "sofa", "table", "television",
    "toilet", "wardrobe", "washing machine",
)
"""Things large and fixed enough to steer by, and to say what kind of room this is."""

EVERYDAY = (
    *LANDMARKS, "bag", "ball", "basket", "bench", "blanket", "book", "bottle", "bowl",
    "cardboard box", "ceiling", "ceiling light", "clock", "clothes", "coffee maker", "curtain",
    "door", "doorway", "fan", "floor", "kettle", "laptop", "microwave", "mirror", "mug", "person",
    "picture", "pillow", "radiator", "rug", "shelf", "shoes", "speaker", STAIRS, "stool",
    "towel", "toy", "trash can", "vase", "wall", "window",
)
"""What else a picture taken in a home is likely to show."""
# fmt: on


def clean_name(words: str) -> str:
    """A thing's name as perception and speech use it: "The  Red mug." gives "red mug"."""
    if len(words) > MAX_NAME_LENGTH:
        raise ScoaError(f"The name is over {MAX_NAME_LENGTH} characters long. Use a few words.")
    spaced = unicodedata.normalize("NFKC", words).lower().replace("_", " ").split()
    parts = "".join(filter(str.isprintable, " ".join(spaced))).strip(" .!?\"'").split()
    if len(parts) > 1 and parts[0] in ("a", "an", "the", "my"):
        del parts[0]
    name = " ".join(parts)
    if not any(letter.isalpha() for letter in name):
        raise ScoaError('The name is empty. Say in English what to look for, such as "red mug".')
    return name
