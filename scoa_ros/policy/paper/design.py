"""All that fixes a `paper` network but its weights. A checkpoint carries it."""

from dataclasses import dataclass

GATES = "weta", "never", "random", "always", "ic3net", "when2com"


@dataclass(frozen=True)
class Design:
    features: int
    caption_words: list[str]
    """One for each feature, if views are captions. Empty if they are ResNet-152 features."""
    targets: list[str]
    """The words of the targets that it was trained on."""
    questions: list[str]
    """For each object, one for each direction."""
    hidden: int
    word_size: int
    gate: str
    knows_target: bool
    steps: int
    """That it takes at most, unless told otherwise."""
