"""What stands out in a panorama, before any of it has a name."""

import base64
from dataclasses import dataclass, field, fields

import numpy as np
import safetensors.numpy

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.pose import wrap

WORD_SIZE = 512
"""Of OWL-ViT's embeddings."""
FAINTEST = -4.0
"""The promise below which a box gets no close look."""
_MOST_KEPT, _FAINTEST_KEPT = 96, -6.0


@dataclass(frozen=True)
class Shapes:
    boxes: Floats = field(default_factory=lambda: np.empty((0, 4)))
    """Rows of heading, elevation, width and height."""
    embeddings: Floats = field(default_factory=lambda: np.empty((0, WORD_SIZE), np.float32))
    shifts: Floats = field(default_factory=lambda: np.empty((0, 1)))
    rivals: Floats = field(default_factory=lambda: np.empty(0))
    """The logit of the everyday name that fits each best."""
    ranges: Floats = field(default_factory=lambda: np.empty(0))
    """Metres, or NaN."""

    def __getitem__(self, rows: Ints | Mask | list[int]) -> "Shapes":
        return Shapes(*(getattr(self, part.name)[rows] for part in fields(self)))

    @classmethod
    def joined(cls, parts: list["Shapes"]) -> "Shapes":
        columns = zip(*(vars(part).values() for part in [cls(), *parts]), strict=True)
        return cls(*map(np.concatenate, columns))

    def logits(self, words: Floats) -> Floats:
        """Boxes x words."""
        return self.embeddings @ words.T + self.shifts

    def promise(self, word: Floats) -> Floats:
        """A box that is far more like something else is less worth a close look."""
        survey = self.logits(word[None])[:, 0]
        return np.asarray(survey - 0.5 * np.maximum(self.rivals - survey, 0))

    def promising(self, word: Floats, most: int) -> list[int]:
        return best_apart(self.boxes, self.promise(word), most, FAINTEST)

    def distinct(self) -> "Shapes":
        return self[best_apart(self.boxes, self.rivals, _MOST_KEPT, _FAINTEST_KEPT, overlap=0.6)]

    def range_of(self, heading: float, elevation: float) -> float | None:
        metres = self.ranges[np.abs(self.boxes[:, :2] - (heading, elevation)).sum(axis=1).argmin()]
        return float(metres) if np.isfinite(metres) else None

    def to_text(self) -> str:
        arrays = {part.name: getattr(self, part.name).astype(np.float16) for part in fields(self)}
        return base64.b64encode(safetensors.numpy.save(arrays)).decode()

    @classmethod
    def from_text(cls, text: str) -> "Shapes":
        arrays = safetensors.numpy.load(base64.b64decode(text))
        return cls(**{name: array.astype(np.float32) for name, array in arrays.items()})


def best_apart(
    boxes: Floats, scores: Floats, most: int, least: float, overlap: float = 0.3
) -> list[int]:
    """Non-maximum suppression on boxes that wrap round the horizon."""
    left, kept = scores >= least, list[int]()
    areas = boxes[:, 2:].prod(axis=1)
    while left.any() and len(kept) < most:
        kept.append(best := int(np.where(left, scores, -np.inf).argmax()))
        shared = _shared(boxes, boxes[best])
        left &= shared < overlap * (areas + areas[best] - shared)
        left[best] = False
    return kept


def nested(boxes: Floats, box: Floats) -> Mask:
    """Whether most of either lies in the other."""
    return np.asarray(_shared(boxes, box) > 0.6 * np.minimum(boxes[:, 2:].prod(1), box[2:].prod()))


def _shared(boxes: Floats, box: Floats) -> Floats:
    apart, sizes = np.abs(wrap(boxes[:, :2] - box[:2])), (boxes[:, 2:], box[2:])
    return np.asarray(((sizes[0] + sizes[1]) / 2 - apart).clip(0, np.minimum(*sizes)).prod(axis=1))
