"""A stand-in for rendering and detecting, a thousand times cheaper, for training.

Each thing in view gets a score whose log odds are normal about a line in its apparent size and,
for another kind of thing, in how alike the two names are. `scoa train sensor` fits the line.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from scoa_ros.arrays import Floats, Ints
from scoa_ros.geometry.pose import Pose, angle_of, length_of, wrap
from scoa_ros.perception.detector import CLOSE_LOOKS_AT_LANDMARKS, CLOSE_LOOKS_PER_LABEL
from scoa_ros.perception.panorama import VIEW_ELEVATIONS
from scoa_ros.perception.ranging import range_from_scan
from scoa_ros.perception.sighting import BELIEVED, GLIMPSED, Observation, Sighting
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.sim.body import CAMERA, CAMERA_HEIGHT, Body
from scoa_ros.sim.house import House

_HALF_HEIGHT = math.atan(CAMERA.cy / CAMERA.fy)
_LASTING = 0.6
"""The share of a score's variance that is the thing's own, and the same from every side."""


@dataclass(frozen=True)
class SensorModel:
    weights: list[float]
    """Of the columns of `predictors`."""
    spreads: list[float]
    """Of the log odds, for another kind of thing and for the right kind."""
    strays: float
    """Sightings of nothing in particular, per label and panorama."""
    stray_scores: list[float]

    @classmethod
    def read(cls, path: Path) -> "SensorModel":
        return cls(**json.loads(path.read_bytes()))


def in_view(house: House, pose: Pose) -> tuple[Ints, Floats]:
    """The things that no wall hides, and their boxes: heading, elevation, width and height."""
    prints = np.array([thing.footprint for thing in house.things])
    nearest = np.clip(pose.point, prints[:, :2], prints[:, 2:])
    corners = prints[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] - pose.point
    middle = angle_of(corners.mean(axis=1))
    sides = wrap(angle_of(corners) - middle[:, None])
    sides = np.stack([sides.min(axis=1), sides.max(axis=1)], axis=-1)
    near, far = length_of(nearest - pose.point), length_of(corners).mean(axis=1)
    levels = np.array([(thing.elevation, thing.top) for thing in house.things]) - CAMERA_HEIGHT
    rises = np.arctan2(levels[..., None], np.stack([near, far], axis=-1)[:, None])
    low, high = (
        edge.clip(-_HALF_HEIGHT, _HALF_HEIGHT)
        for edge in (rises[:, 0].min(axis=1), rises[:, 1].max(axis=1))
    )
    heading = wrap(middle + sides.mean(axis=1) - pose.yaw)
    boxes = np.stack([heading, (low + high) / 2, np.diff(sides)[:, 0], high - low], axis=-1)
    sight = house.opaque.scan_from(pose.point, 15)
    centres = (prints[:, :2] + prints[:, 2:]) / 2
    facing = pose.point + (centres - pose.point) * (near / length_of(centres - pose.point))[:, None]
    visible = np.flatnonzero(sight.reaches(facing, slack=0.1) & (high - low > 0.01))
    return visible, boxes[visible]


def predictors(boxes: Floats, likeness: Floats) -> Floats:
    """`likeness` is the cosine between the text embeddings of each thing's kind and the label."""
    size = np.log(np.sqrt(boxes[:, 2] * boxes[:, 3]) / 0.2)
    same = likeness > 0.999
    columns = [np.ones_like(size), size, size**2]
    return np.stack(
        [*(same * c for c in columns), *(~same * c for c in [*columns, likeness - 0.7])], axis=-1
    )


class ModelledEyes:
    def __init__(
        self, model: SensorModel, words: dict[str, Floats], house: House, rng: np.random.Generator
    ) -> None:
        self._model, self._words, self._rng = model, words, rng
        self._kinds = np.array([words[thing.label] for thing in house.things])
        self._luck = rng.normal(size=(2, len(house.things)))
        self._landmark = np.array([thing.label in LANDMARKS for thing in house.things])

    def __call__(self, body: Body, labels: Sequence[str]) -> Observation:
        (target,), rng = labels, self._rng
        body.turn(math.tau * 5 / 6)
        things, boxes = in_view(body.house, body.pose)
        likeness = self._kinds[things] @ self._words[target]
        as_target = self._scores(boxes, likeness, self._luck[0, things])
        as_itself = self._scores(boxes, np.ones(len(things)), self._luck[1, things])
        as_itself *= self._landmark[things] & (likeness < 0.999)
        found = [
            (target, as_target[i], boxes[i])
            for i in np.argsort(-as_target)[:CLOSE_LOOKS_PER_LABEL]
            if as_target[i] >= GLIMPSED
        ]
        for _ in range(rng.poisson(self._model.strays)):
            box = rng.uniform((-math.pi, -0.3, 0.05, 0.05), (math.pi, 0.3, 0.5, 0.4))
            found.append((target, rng.choice(self._model.stray_scores), box))
        found += [
            (body.house.things[things[i]].label, as_itself[i], boxes[i])
            for i in np.argsort(-as_itself)[:CLOSE_LOOKS_AT_LANDMARKS]
            if as_itself[i] >= BELIEVED
        ]
        scan, sightings = body.scan(), []
        for label, score, box in found:
            # Half-hidden things and loose boxes: edges are off by a share of the box's size.
            slip = rng.normal(0, (0.1, 0.06, 0.15, 0.12)) * box[[2, 3, 2, 3]]
            sighting = Sighting(label, float(score), *(box + slip).tolist())
            sightings.append(range_from_scan(sighting, scan, seen_from=body.odometry))
        words = {name: self._words[name] for name in [target, *(s.label for s in sightings)]}
        return Observation(body.estimate, CAMERA_HEIGHT, sightings, VIEW_ELEVATIONS == 0, words)

    def _scores(self, boxes: Floats, likeness: Floats, luck: Floats) -> Floats:
        noise = _LASTING**0.5 * luck + (1 - _LASTING) ** 0.5 * self._rng.normal(size=len(luck))
        spread = np.where(likeness > 0.999, *self._model.spreads[::-1])
        return np.asarray(expit(predictors(boxes, likeness) @ self._model.weights + spread * noise))
