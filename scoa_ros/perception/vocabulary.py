"""The words that a target is told apart from, and the check on a target's name."""

import re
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

COLOURS = (
    "black", "blue", "brown", "green", "grey", "orange", "pink", "purple", "red", "white", "yellow",
)
# fmt: on

_PAIRS = (
    r"(stairs|shoes|glasses|scissors|trousers|jeans|shorts|pants|pliers|phones|clothes|drawers)"
)
_PLURALS = (
    (rf".*({_PAIRS}|ss|us|is|lens|canvas|atlas|thermos)$", r"\g<0>"),
    (r"\b(kni)ves$", r"\1fe"),
    (r"(shel|scar|lea|loa)ves$", r"\1f"),
    (r"(cookie|hoodie|movie|\btie|\bpie)s$", r"\1"),
    (r"ies$", "y"),
    (r"(ss|sh|ch|x|tomato|potato)es$", r"\1"),
    (r"(\w{3}|\btv)s$", r"\1"),
)


def singular(name: str) -> str:
    """What one of them is called, since a box holds one: "red mugs" gives "red mug"."""
    fitting = (re.sub(plural, one, name) for plural, one in _PLURALS if re.search(plural, name))
    return next(fitting, name)


def is_plural(name: str) -> bool:
    return singular(name) != name or bool(re.search(f"{_PAIRS}$", name))


def in_other_colours(name: str) -> list[str]:
    """For "red mug", "blue mug" and so on. For "mug", and for "orange", none."""
    colour, _, thing = name.replace("gray ", "grey ").partition(" ")
    named = thing and colour in COLOURS and not re.match(r"juice|wine|tea\b|board|pepper", thing)
    return [f"{other} {thing}" for other in COLOURS if named and other != colour]


def clean_name(words: str) -> str:
    """A thing's name as perception and speech use it: "The  Red mug." gives "red mug"."""
    if len(words) > MAX_NAME_LENGTH:
        raise ScoaError(f"The name is over {MAX_NAME_LENGTH} characters long. Use a few words.")
    spaced = unicodedata.normalize("NFKC", words).lower().replace("_", " ").split()
    parts = "".join(filter(str.isprintable, " ".join(spaced))).strip(" .!?\"'").split()
    if len(parts) > 1 and parts[0] in ("a", "an", "the", "my", "some"):
        del parts[0]
    name = " ".join(parts)
    if not any(letter.isalpha() for letter in name):
        raise ScoaError('The name is empty. Say in English what to look for, such as "red mug".')
    return name
