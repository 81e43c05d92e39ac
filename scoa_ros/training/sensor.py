"""Measures the real detector in rendered training houses, and fits the sensor model to it."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit
from scipy.stats import norm
from tqdm import trange

from scoa_ros.arrays import Floats
from scoa_ros.files import write_atomically
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.sighting import GLIMPSED
from scoa_ros.sim.body import Body
from scoa_ros.sim.catalogue import targets
from scoa_ros.sim.eyes import RenderedEyes
from scoa_ros.sim.house import House
from scoa_ros.sim.sensor import SensorModel, in_view, predictors

_PANORAMAS_PER_HOUSE, _LABELS_PER_PANORAMA = 4, 4


def measure_sensor(out: Path, houses: int, detector: Detector) -> Path:
    """Resumable: each house's measurements are kept in `out`."""
    rows, strays = [], []
    for seed in trange(houses, desc="Measuring the detector", unit="house"):
        if not (file := out / f"house-{seed}.json").exists():
            write_atomically(file, json.dumps(_measure(seed, detector)).encode())
        measured = json.loads(file.read_bytes())
        rows += measured["things"]
        strays += measured["strays"]
    table = np.array(rows)
    weights, spreads = fit_censored(predictors(table[:, :4], table[:, 4]), table[:, 5])
    model = SensorModel(
        weights.round(3).tolist(),
        spreads.round(3).tolist(),
        strays=round(len(strays) / (houses * _PANORAMAS_PER_HOUSE * _LABELS_PER_PANORAMA), 3),
        stray_scores=np.quantile(strays or [0], np.linspace(0.01, 0.99, 50)).round(3).tolist(),
    )
    write_atomically(out / "sensor.json", json.dumps(asdict(model)).encode() + b"\n")
    return out / "sensor.json"


def fit_censored(columns: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """Tobit regression: of a score below `GLIMPSED`, only that much is known."""
    same, heard = columns[:, 0].astype(int), scores >= GLIMPSED
    odds = logit(scores.clip(GLIMPSED, 1 - 1e-6))

    def surprise(guess: Floats) -> float:
        mean, spread = columns @ guess[2:], np.exp(guess[same])
        fit = np.where(heard, norm.logpdf(odds, mean, spread), norm.logcdf(odds, mean, spread))
        return float(-fit.mean())

    best = minimize(surprise, np.ones(2 + columns.shape[1])).x
    return best[2:], np.exp(best[:2])


def _measure(seed: int, detector: Detector) -> dict[str, list]:
    house, rng = House.generate(seed), np.random.default_rng([seed, 4])
    eyes, rows, strays = RenderedEyes(house, detector), [], []
    for point in rng.choice(house.roadmap.points, _PANORAMAS_PER_HOUSE):
        body = Body(house, Pose.at(point, rng.uniform(-3, 3)), rng)
        near = {house.things[thing].label for thing in in_view(house, body.pose)[0]}
        # Half of the labels are in view, so that both halves of the model get data.
        present = rng.permutation(sorted(near & set(targets()))).tolist()[:2]
        others = [label for label in rng.permutation(targets()).tolist() if label not in present]
        labels = (present + others)[:_LABELS_PER_PANORAMA]
        sightings = eyes(body, labels).sightings
        things, boxes = in_view(house, body.pose)
        for label in labels:
            kinds = [detector.embedding(house.things[thing].label) for thing in things]
            likeness = np.array([kind @ detector.embedding(label) for kind in kinds])
            scores = np.zeros(len(things))
            for seen in (sighting for sighting in sightings if sighting.label == label):
                apart = np.abs(wrap(boxes[:, :2] - (seen.heading, seen.elevation)))
                miss = (apart / (boxes[:, 2:] / 2 + 0.04)).max(axis=1)
                if (miss < 1).any():
                    owner = np.where(miss < 1, miss - (likeness > 0.999), np.inf).argmin()
                    scores[owner] = max(scores[owner], seen.score)
                else:
                    strays.append(seen.score)
            rows += np.column_stack([boxes, likeness, scores]).tolist()
    return {"things": rows, "strays": strays}
