"""A stand-in for rendering and detecting, a hundred times cheaper, for training.

Each thing in view gets a score drawn from those that the real detector gave to things of its
apparent size, and of a name as like the target's. `scoa train sensor` measures them.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import ndtr

from scoa_ros.arrays import Floats, Ints
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of, wrap
from scoa_ros.perception.detector import CLOSE_LOOKS_PER_LABEL, MOST_LANDMARKS
from scoa_ros.perception.panorama import HEADINGS, VIEW_ELEVATIONS, VIEW_HEADINGS
from scoa_ros.perception.ranging import ranged
from scoa_ros.perception.sighting import GLIMPSED, Observation, Sighting
from scoa_ros.perception.turning import ALL_ROUND, Arc
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.sim.body import Body
from scoa_ros.sim.eyes import turning
from scoa_ros.sim.house import House
from scoa_ros.sim.optics import USUAL, Optics

SHARES = np.append(np.linspace(0, 0.85, 18), 1 - 0.1 * 0.6 ** np.arange(12))
"""At which scores are tabled. The rare high score of a wrong thing is what misleads."""
SIZES, LIKENESSES = (0.06, 0.1, 0.17, 0.3), (0.33, 0.55)
_LASTING = 0.5, 0.75
"""The share of a score's variance that is the thing's own, and the same from every side: under
its own name, when much is down to what hides it, and under another."""


@dataclass(frozen=True)
class SensorModel:
    scores: list[list[float]]
    """For each of `classes`, the score at each of `SHARES`."""
    landmarks: list[list[float]]
    """The same by size alone, for a landmark under its own name."""
    misnamed: float
    """The share of landmarks' sightings that are wrong."""
    strays: float
    """Sightings of nothing in particular, per label and panorama."""
    stray_scores: list[float]

    @classmethod
    def read(cls, path: Path) -> "SensorModel":
        return cls(**json.loads(path.read_bytes()))


def in_view(house: House, pose: Pose, optics: Optics = USUAL) -> tuple[Ints, Floats]:
    """The things that no wall hides, and their boxes: heading, elevation, width and height."""
    prints = np.array([thing.footprint for thing in house.things])
    nearest = np.clip(pose.point, prints[:, :2], prints[:, 2:])
    corners = prints[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] - pose.point
    middle = angle_of(corners.mean(axis=1))
    sides = wrap(angle_of(corners) - middle[:, None])
    sides = np.stack([sides.min(axis=1), sides.max(axis=1)], axis=-1)
    near, far = length_of(nearest - pose.point), length_of(corners).mean(axis=1)
    levels = np.array([(thing.elevation, thing.top) for thing in house.things]) - optics.above_floor
    rises = np.arctan2(levels[..., None], np.stack([near, far], axis=-1)[:, None])
    low, high = (
        edge.clip(-optics.half_height, optics.half_height)
        for edge in (rises[:, 0].min(axis=1), rises[:, 1].max(axis=1))
    )
    # A door frame hides a part of a thing, and its box then holds only the rest.
    across = sides[:, :1] + np.diff(sides) * np.linspace(0.05, 0.95, 10)
    rays = direction(middle[:, None] + across)
    crossings = (prints.reshape(-1, 2, 1, 2) - pose.point) / (rays[:, None] + 1e-12)
    fronts = pose.point + rays * crossings.min(axis=1).max(axis=-1, keepdims=True).clip(0)
    shown = house.opaque.scan_from(pose.point, 15).reaches(fronts, slack=0.1)
    visible = np.flatnonzero((shown.mean(axis=1) >= 0.4) & (high - low > 0.01))
    centre = (across * shown).sum(axis=1) / shown.sum(axis=1).clip(1)
    width = np.diff(sides)[:, 0] * shown.mean(axis=1)
    boxes = np.stack(
        [wrap(middle + centre - pose.yaw), (low + high) / 2, width, high - low], axis=-1
    )
    return visible, boxes[visible]


def size_classes(boxes: Floats) -> Ints:
    return np.digitize(np.sqrt(boxes[:, 2] * boxes[:, 3]), SIZES)


def classes(boxes: Floats, likeness: Floats) -> Ints:
    """The right kind by size, then other kinds by likeness and whether they are small. `likeness`
    is the cosine between the text embeddings of each thing's kind and the label."""
    sizes = size_classes(boxes)
    other = len(SIZES) + 1 + 2 * np.digitize(likeness, LIKENESSES) + (sizes > 1)
    return np.where(likeness > 0.999, sizes, other)


class ModelledEyes:
    def __init__(
        self,
        model: SensorModel,
        words: dict[str, Floats],
        house: House,
        rng: np.random.Generator,
        optics: Optics = USUAL,
    ) -> None:
        self._model, self._words, self._rng, self._optics = model, words, rng, optics
        self._labels = [thing.label for thing in house.things]
        self._kinds = np.array([words[label] for label in self._labels])
        self._luck = rng.normal(size=(2, len(house.things)))
        self._landmark = np.isin(self._labels, LANDMARKS)
        self._mistaken = [
            rng.choice(sorted(LANDMARKS, key=lambda name: -words[name] @ kind)[1:6])
            for kind in self._kinds
        ]

    def look(self, body: Body, labels: Sequence[str], arc: Arc = ALL_ROUND) -> Observation:
        (target,), rng, model, optics = labels, self._rng, self._model, self._optics
        facings = np.array([pose.yaw for pose, _ in turning(body, optics, arc)]) - body.pose.yaw

        def covered(headings: Floats) -> Floats:
            return (np.abs(wrap(headings[:, None] - facings)) <= optics.sweep / 2).any(axis=1)

        things, boxes = in_view(body.house, body.pose, optics)
        things, boxes = things[covered(boxes[:, 0])], boxes[covered(boxes[:, 0])]
        likeness = self._kinds[things] @ self._words[target]
        as_target = self._draw(model.scores, classes(boxes, likeness), self._luck[0, things])
        as_itself = self._draw(model.landmarks, size_classes(boxes), self._luck[1, things])
        as_itself *= self._landmark[things] & (likeness < 0.999)
        found = [
            (target, as_target[i], boxes[i]) for i in np.argsort(-as_target)[:CLOSE_LOOKS_PER_LABEL]
        ]
        for _ in range(rng.poisson(model.strays)):
            box = rng.uniform((-math.pi, -0.3, 0.05, 0.05), (math.pi, 0.3, 0.5, 0.4))
            found.append((target, rng.choice(model.stray_scores) * covered(box[:1])[0], box))
        for i in np.argsort(-as_itself)[:MOST_LANDMARKS]:
            wrong = rng.random() < 2 * model.misnamed * (1 - as_itself[i])
            label = (self._mistaken if wrong else self._labels)[things[i]]
            found.append((str(label), as_itself[i] * (label != target), boxes[i]))
        sightings = []
        for label, score, box in (entry for entry in found if entry[1] >= GLIMPSED):
            # Half-hidden things and loose boxes: edges are off by a share of the box's size.
            slip = rng.normal(0, (0.1, 0.06, 0.15, 0.12)) * box[[2, 3, 2, 3]]
            sightings.append(Sighting(label, float(score), *(box + slip).tolist()))
        return Observation(
            body.estimate,
            optics.above_floor,
            ranged(sightings, body.scan(), seen_from=body.odometry),
            (VIEW_ELEVATIONS == 0) & covered(VIEW_HEADINGS) & (optics.half_height > 0.31),
            {name: self._words[name] for name in [target, *(s.label for s in sightings)]},
            horizon=covered(HEADINGS),
            band=(-optics.half_height, optics.half_height),
        )

    def recall(self, seen: Observation, label: str) -> list[Sighting]:
        """It keeps no pictures."""
        return []

    def _draw(self, table: list[list[float]], rows: Ints, luck: Floats) -> Floats:
        lasting = np.where(rows <= len(SIZES), *_LASTING)
        noise = lasting**0.5 * luck + (1 - lasting) ** 0.5 * self._rng.normal(size=len(luck))
        shares = zip(ndtr(noise), rows, strict=True)
        return np.array([np.interp(share, SHARES, table[row]) for share, row in shares])
