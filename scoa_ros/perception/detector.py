"""Open-vocabulary sightings: survey the whole panorama, then look closely at the best boxes."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit, log_softmax

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.pose import wrap
from scoa_ros.perception.examination import QUICK, SHARP, Examiner
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.ranging import range_from_depth
from scoa_ros.perception.sighting import BELIEVED, GLIMPSED, Sighting
from scoa_ros.perception.survey import Surveyor
from scoa_ros.perception.vocabulary import EVERYDAY, LANDMARKS, STAIRS

CLOSE_LOOKS_PER_LABEL = 4
CLOSE_LOOKS_AT_LANDMARKS, CLOSE_LOOKS_AT_STAIRS = 3, 2
_FAINTEST_TARGET, _FAINTEST_LANDMARK, _FAINTEST_STAIRS = -5.0, -3.5, -1.5
"""Survey logits below which a box gets no close look."""
_STAIRS_DOUBT = 1.5, 3.0
"""Taken off the log odds of stairs that rise above the camera, and of those that do not."""
_SAME_THING = 0.82
"""Names whose text embeddings are closer than this do not compete: "couch" and "sofa"."""
_BIAS = 4.6
"""Added to the two networks' log odds to make a score; docs/results.md says how it was chosen."""


class Detector:
    def __init__(self, models: Path | None = None, threads: int = 0) -> None:
        """`threads` of 0 uses every core."""
        self._surveyor = Surveyor(models, threads)
        self._examiner = Examiner(models, threads)
        self._rivals: dict[str, Mask] = {}

    def embedding(self, name: str) -> Floats:
        return self._surveyor.words[name]

    def learn(self, name: str) -> None:
        """Works out a name's embeddings ahead of its first panorama."""
        self.embedding(name)
        _ = self._examiner.words[name]

    def detect(
        self, panorama: Panorama, labels: Sequence[str], *, landmarks: bool = True
    ) -> list[Sighting]:
        """Sightings and glimpses of each label, then the landmarks and stairs that are believed.

        What is found for one label does not depend on the others.
        """
        if not panorama.covered.any():
            return []
        proposals = self._surveyor.propose(panorama)
        boxes, everyday = proposals.boxes, proposals.logits(self._surveyor.words.everyday)
        candidates = []
        for label in dict.fromkeys(labels):
            survey = proposals.logits(self.embedding(label)[None])[:, 0]
            # A box that is far more like something else is less worth the time.
            promise = survey - 0.5 * np.maximum(everyday.max(axis=1) - survey, 0)
            for box in _best_apart(boxes, promise, CLOSE_LOOKS_PER_LABEL, _FAINTEST_TARGET):
                # A look only lowers a score, so a quick one does where belief is out of reach.
                patches = SHARP if expit(survey[box] + _BIAS) >= BELIEVED else QUICK
                candidates.append((label, survey[box], box, patches))
        promise = (everyday + log_softmax(everyday, axis=1) / 2)[:, : len(LANDMARKS)].max(axis=1)
        most = math.ceil(CLOSE_LOOKS_AT_LANDMARKS * panorama.covered.any(axis=0).mean())
        marks = _best_apart(boxes, promise, most * landmarks, _FAINTEST_LANDMARK)

        sharp = {box for *_, box, patches in candidates if patches == SHARP}
        quick = {box for *_, box, patches in candidates if patches == QUICK} | (set(marks) - sharp)
        crops: dict[tuple[int, int], Floats] = {}
        for patches, picks in (SHARP, sorted(sharp)), (QUICK, sorted(quick)):
            looks = self._examiner.look(panorama, boxes[picks], patches)
            crops |= {(box, patches): look for box, look in zip(picks, looks, strict=True)}

        found = [
            (label, score, box)
            for label, survey, box, patches in candidates
            if (score := expit(survey + self._odds(crops[box, patches], label) + _BIAS)) >= GLIMPSED
        ]
        for box in marks:
            crop = crops[box, SHARP if box in sharp else QUICK]
            close = [self._odds(crop, name) for name in LANDMARKS]
            scores = expit(everyday[box, : len(LANDMARKS)] + close + _BIAS)
            if scores.max() >= BELIEVED and (label := LANDMARKS[scores.argmax()]) not in labels:
                found.append((label, scores.max(), box))
        if landmarks and STAIRS not in labels:
            found += self._stairs(panorama, boxes, everyday[:, EVERYDAY.index(STAIRS)])
        return [
            range_from_depth(Sighting(label, float(score), *boxes[box].tolist()), panorama)
            for label, score, box in found
        ]

    def _stairs(self, panorama: Panorama, boxes: Floats, survey: Floats) -> list[tuple]:
        """A false one would close a corridor, and floorboards look much like steps from above."""
        rises = boxes[:, 1] + boxes[:, 3] / 2 > math.radians(5)
        odds = survey + _BIAS - np.where(rises, *_STAIRS_DOUBT)
        picks = _best_apart(boxes, survey, CLOSE_LOOKS_AT_STAIRS, _FAINTEST_STAIRS)
        looks = zip(picks, self._examiner.look(panorama, boxes[picks], QUICK), strict=True)
        scores = {box: expit(odds[box] + self._odds(crop, STAIRS)) for box, crop in looks}
        return [(STAIRS, score, box) for box, score in scores.items() if score >= BELIEVED]

    def _odds(self, crop: Floats, name: str) -> float:
        """The log chance that a crop shows `name` and not an everyday thing that rules it out."""
        if name not in self._rivals:
            # An armchair is a chair, a couch is a sofa, and a red mug is a mug.
            alike = self._surveyor.words.everyday @ self.embedding(name) > _SAME_THING
            related = [other.endswith(name) or name.endswith(other) for other in EVERYDAY]
            self._rivals[name] = ~(alike | related)
        words = self._examiner.words
        logits = np.append(crop @ words[name], (words.everyday @ crop)[self._rivals[name]])
        return float(log_softmax(logits)[0])


def _best_apart(boxes: Floats, scores: Floats, most: int, least: float) -> list[int]:
    """Non-maximum suppression on boxes that wrap round the horizon."""
    left, kept = scores >= least, list[int]()
    areas = boxes[:, 2:].prod(axis=1)
    while left.any() and len(kept) < most:
        kept.append(best := int(np.where(left, scores, -np.inf).argmax()))
        apart = np.abs(wrap(boxes[:, :2] - boxes[best, :2]))
        sizes = boxes[:, 2:], boxes[best, 2:]
        shared = ((sizes[0] + sizes[1]) / 2 - apart).clip(0, np.minimum(*sizes)).prod(axis=1)
        left &= shared < 0.3 * (areas + areas[best] - shared)
        left[best] = False
    return kept
