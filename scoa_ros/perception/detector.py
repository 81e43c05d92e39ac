"""Open-vocabulary sightings: survey the whole panorama, then look closely at the best boxes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit, log_softmax, logsumexp

from scoa_ros.arrays import Floats, Mask
from scoa_ros.perception.examination import Examiner
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.ranging import range_from_depth
from scoa_ros.perception.shapes import Shapes, best_apart, nested
from scoa_ros.perception.sighting import BELIEVED, GLIMPSED, Observation, Sighting
from scoa_ros.perception.survey import Surveyor, Tile
from scoa_ros.perception.vocabulary import (
    EVERYDAY,
    LANDMARKS,
    STAIRS,
    in_other_colours,
    singular,
)
from scoa_ros.perception.words import OWL_VIT, SIGLIP
from scoa_ros.pretrained.store import converted

CLOSE_LOOKS_PER_LABEL, CLOSE_LOOKS_AT_STAIRS, MOST_LANDMARKS = 3, 2, 8
_FAINTEST_LANDMARK, _FAINTEST_STAIRS = -3.2, -1.5
"""Survey logits below which a box is passed over."""
_STAIRS_BIAS = 3.1, 1.6
"""Added to the log odds of stairs that rise above the camera, and of those that do not."""
_SAME_THING = 0.82
"""Names whose text embeddings are closer than this do not compete: "couch" and "sofa"."""
_BIAS, _WEIGHTS = 3.0, (0.38, -0.96, 0.75)
"""Of a score's log odds: the survey's logit, how far an everyday name beats that, and the close
look's log odds. They are the same for every name; docs/results.md says how they were fitted."""
_SUREST_LOOK = 7.0


@dataclass
class Notes:
    """What has been worked out of one panorama so far."""

    tiles: list[Tile] = field(default_factory=list)
    looks: dict[int, Floats] = field(default_factory=dict)
    """The close look at each box."""


class Detector:
    def __init__(
        self, models: Path | None = None, threads: int = 0, precision: str = "int8"
    ) -> None:
        """`threads` of 0 uses every core."""
        self.models, self._surveyor = models, Surveyor(models, threads, precision)
        self._examiner = Examiner(models, threads, precision)
        self._rivals: dict[str, Mask] = {}

    def embedding(self, name: str) -> Floats:
        return self._surveyor.words[singular(name)]

    def learn(self, *names: str) -> None:
        """Works out their embeddings in one go, ahead of their first panorama."""
        ones = list(map(singular, names))
        self._surveyor.words.learn(ones)
        self._examiner.words.learn([*ones, *(w for one in ones for w in in_other_colours(one))])

    def detect(self, panorama: Panorama, labels: Sequence[str]) -> list[Sighting]:
        """Sightings and glimpses of each label. Those of one do not depend on the others."""
        return self._named(panorama, self._surveyor.propose(panorama, []), labels, {})

    def get_ahead(self, panorama: Panorama, labels: Sequence[str], notes: Notes) -> None:
        """Does what it can with a panorama that is still growing."""
        shapes = self._surveyor.propose(panorama, notes.tiles, whole=False)
        if len(notes.tiles) > 1:  # Any sooner, and most looks would be at boxes that lose.
            boxes = shapes.boxes
            edges = boxes[:, :1] + boxes[:, 2:3] * (-0.7, 0.7)
            whole = panorama.covered[panorama.cells(edges, boxes[:, 1:2])]
            picks = [box for _, box in self._candidates(shapes, labels) if whole[box].all()]
            self._look(panorama, shapes, picks, notes.looks)

    def take_in(
        self, panorama: Panorama, labels: Sequence[str], notes: Notes
    ) -> tuple[list[Sighting], Shapes]:
        """As `detect`, then the landmarks and stairs; and what is worth keeping for later."""
        shapes = self._surveyor.propose(panorama, notes.tiles)
        everyday = shapes.logits(self._surveyor.words.everyday)
        found = self._named(panorama, shapes, labels, notes.looks)
        marks = (everyday + log_softmax(everyday, axis=1))[:, : len(LANDMARKS)]
        best = marks.max(axis=1)
        for box in best_apart(shapes.boxes, best, MOST_LANDMARKS, _FAINTEST_LANDMARK):
            if (label := LANDMARKS[marks[box].argmax()]) not in map(singular, labels):
                found.append(_sighting(label, expit(best[box] + 2), panorama, shapes.boxes[box]))
        if STAIRS not in labels:
            found += self._stairs(panorama, shapes.boxes, everyday[:, EVERYDAY.index(STAIRS)])
        return found, shapes.distinct()

    def recall(self, seen: Observation, label: str) -> list[Sighting]:
        """What a stored panorama shows of a thing that was not being looked for at the time."""
        found = self._named(Panorama.of_jpeg(seen.jpeg), seen.shapes, [label], {})
        return [replace(s, range=seen.shapes.range_of(s.heading, s.elevation)) for s in found]

    def _candidates(self, shapes: Shapes, labels: Sequence[str]) -> list[tuple[str, int]]:
        self.learn(*labels)
        return [
            (label, box)
            for label in dict.fromkeys(labels)
            for box in shapes.promising(self.embedding(label), CLOSE_LOOKS_PER_LABEL)
        ]

    def _look(
        self, panorama: Panorama, shapes: Shapes, picks: list[int], looks: dict[int, Floats]
    ) -> None:
        new = sorted(set(picks) - looks.keys())
        looks.update(zip(new, self._examiner.look(panorama, shapes.boxes[new]), strict=True))

    def _named(
        self, panorama: Panorama, shapes: Shapes, labels: Sequence[str], looks: dict[int, Floats]
    ) -> list[Sighting]:
        candidates = self._candidates(shapes, labels)
        self._look(panorama, shapes, [box for _, box in candidates], looks)
        found = []
        for label, box in candidates:
            survey = float(shapes.logits(self.embedding(label)[None])[box, 0])
            close = self._odds(looks[box], singular(label))
            signs = survey, max(shapes.rivals[box] - survey, 0), min(close, _SUREST_LOOK)
            score = expit(_BIAS + np.dot(_WEIGHTS, signs))
            score *= self._right_colour(looks[box], singular(label))
            if score >= GLIMPSED:
                found.append((score, label, box))
        kept: list[tuple[float, str, int]] = []
        for score, label, box in sorted(found, reverse=True):
            others = shapes.boxes[[other for _, name, other in kept if name == label]]
            if not nested(others, shapes.boxes[box]).any():  # One thing, and a part of it.
                kept.append((score, label, box))
        return [_sighting(label, score, panorama, shapes.boxes[box]) for score, label, box in kept]

    def _stairs(self, panorama: Panorama, boxes: Floats, survey: Floats) -> list[Sighting]:
        """A false one would close a corridor, and floorboards look much like steps from above."""
        rises = boxes[:, 1] + boxes[:, 3] / 2 > math.radians(5)
        odds = survey + np.where(rises, *_STAIRS_BIAS)
        picks = best_apart(boxes, survey, CLOSE_LOOKS_AT_STAIRS, _FAINTEST_STAIRS)
        looks = zip(picks, self._examiner.look(panorama, boxes[picks]), strict=True)
        scores = {
            box: expit(odds[box] - np.logaddexp(0, -self._odds(crop, STAIRS)))
            for box, crop in looks
        }
        return [
            _sighting(STAIRS, score, panorama, boxes[box])
            for box, score in scores.items()
            if score >= BELIEVED
        ]

    def _odds(self, crop: Floats, name: str) -> float:
        """The log odds that a crop shows `name` and not an everyday thing that rules it out."""
        if name not in self._rivals:
            # An armchair is a chair, a couch is a sofa, and a red mug is a mug.
            alike = self._surveyor.words.everyday @ self.embedding(name) > _SAME_THING
            related = [other.endswith(name) or name.endswith(other) for other in EVERYDAY]
            self._rivals[name] = ~(alike | related)
        words = self._examiner.words
        return float(crop @ words[name] - logsumexp((words.everyday @ crop)[self._rivals[name]]))

    def _right_colour(self, crop: Floats, name: str) -> float:
        """Light tints things, so another colour leaves a glimpse for a person to settle."""
        words = self._examiner.words
        others = [crop @ words[other] for other in in_other_colours(name)]
        return float(0.3 + 0.7 * expit(2 * (crop @ words[name] - max(others, default=-np.inf)) + 3))


def prepared(models: Path | None) -> None:
    """Downloads and converts the models now, so that its progress and errors show."""
    for source in OWL_VIT, SIGLIP:
        converted(source, models)


@cache
def single_threaded(models: Path | None) -> Detector:
    """A worker's own."""
    return Detector(models, threads=1)


def _sighting(label: str, score: float, panorama: Panorama, box: Floats) -> Sighting:
    return range_from_depth(Sighting(label, float(score), *box.tolist()), panorama)
