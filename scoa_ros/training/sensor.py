"""Measures the real detector in rendered training houses, and tables its scores."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from scoa_ros.arrays import Floats, Ints
from scoa_ros.files import write_atomically
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.perception.detector import prepared, single_threaded
from scoa_ros.perception.sighting import Sighting
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.sim.body import Body
from scoa_ros.sim.catalogue import targets
from scoa_ros.sim.eyes import RenderedEyes
from scoa_ros.sim.house import House
from scoa_ros.sim.optics import Optics
from scoa_ros.sim.sensor import (
    LIKENESSES,
    SHARES,
    SIZES,
    SensorModel,
    classes,
    in_view,
    size_classes,
)
from scoa_ros.workers import workers

_PANORAMAS_PER_HOUSE, _LABELS_PER_PANORAMA = 2, 12


def measure_sensor(out: Path, houses: int, models: Path | None) -> Path:
    """Resumable: each house's measurements are kept in `out`."""
    prepared(models)
    with workers() as pool:
        jobs = pool.map(partial(_measured, out, models), range(houses))
        parts = list(tqdm(jobs, total=houses, desc="Measuring the detector", unit="house"))
    things, marks, strays, misnamed = (
        np.array([row for part in parts for row in part[key]])
        for key in ("things", "marks", "strays", "misnamed")
    )
    sizes = len(SIZES) + 1
    model = SensorModel(
        tabled(things[:, 5], classes(things, things[:, 4]), sizes + 2 * (len(LIKENESSES) + 1)),
        tabled(marks[:, 4], size_classes(marks), sizes),
        misnamed=round(len(misnamed) / max(len(misnamed) + int((marks[:, 4] > 0).sum()), 1), 3),
        strays=round(len(strays) / (houses * _PANORAMAS_PER_HOUSE * _LABELS_PER_PANORAMA), 3),
        stray_scores=np.quantile([0, *strays], np.linspace(0.01, 0.99, 50)).round(3).tolist(),
    )
    write_atomically(out / "sensor.json", json.dumps(asdict(model)).encode() + b"\n")
    return out / "sensor.json"


def tabled(scores: Floats, rows: Ints, count: int) -> list[list[float]]:
    """The scores of each class at each of `SHARES`. A class that was never met is never seen."""
    groups = (scores[rows == row].tolist() or [0.0] for row in range(count))
    return [np.quantile(group, SHARES).round(4).tolist() for group in groups]


def _measured(out: Path, models: Path | None, seed: int) -> dict[str, list]:
    if not (file := out / f"detections-{seed}.json").exists():
        write_atomically(file, json.dumps(_measure(seed, models)).encode())
    return dict(json.loads(file.read_bytes()))


def _measure(seed: int, models: Path | None) -> dict[str, list]:
    house, rng = House.generate(seed), np.random.default_rng([seed, 4])
    detector, optics = single_threaded(models), Optics.any(rng)
    eyes = RenderedEyes(house, detector, optics)
    found: dict[str, list] = {"things": [], "marks": [], "strays": [], "misnamed": []}
    for point in rng.choice(house.roadmap.points, _PANORAMAS_PER_HOUSE):
        body = Body(house, Pose.at(point, rng.uniform(-3, 3)), rng)
        near = {house.things[thing].label for thing in in_view(house, body.pose, optics)[0]}
        # About half of the labels are in view, so that both halves of the model get data.
        present = rng.permutation(sorted(near & set(targets()))).tolist()[:6]
        others = [label for label in rng.permutation(targets()).tolist() if label not in present]
        labels = (present + others)[:_LABELS_PER_PANORAMA]
        sightings = eyes.look(body, labels).sightings
        things, boxes = in_view(house, body.pose, optics)
        names = np.array([house.things[thing].label for thing in things])
        for label in dict.fromkeys([*labels, *LANDMARKS]):
            own = [seen for seen in sightings if seen.label == label]
            if label in labels:
                likeness = [detector.embedding(name) @ detector.embedding(label) for name in names]
                scores, strays = _matched(own, boxes, names == label)
                found["things"] += np.column_stack([boxes, likeness, scores]).tolist()
                found["strays"] += strays
            else:
                scores, strays = _matched(own, boxes[names == label], names[names == label] != "")
                found["marks"] += np.column_stack([boxes[names == label], scores]).tolist()
                found["misnamed"] += strays
    return found


def _matched(sightings: list[Sighting], boxes: Floats, right: Floats) -> tuple[Floats, list[float]]:
    """The best score on each true box, and the scores that are on none."""
    scores, strays = np.zeros(len(boxes)), []
    for seen in sightings:
        apart = np.abs(wrap(boxes[:, :2] - (seen.heading, seen.elevation)))
        miss = (apart / (boxes[:, 2:] / 2 + 0.04)).max(axis=1)
        if (miss < 1).any():
            owner = np.where(miss < 1, miss - right, np.inf).argmin()
            scores[owner] = max(scores[owner], seen.score)
        else:
            strays.append(seen.score)
    return scores, strays
