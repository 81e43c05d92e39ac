"""Scoring the detector on labelled 360-degree photographs."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import wrap
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.sighting import Sighting
from scoa_ros.perception.vocabulary import clean_name

TOLERANCE = math.radians(20)


@dataclass(frozen=True)
class Labelled:
    image: Path
    present: dict[str, list[float]]
    """The headings of each label's instances."""
    absent: list[str]

    def score(self, sightings: list[Sighting]) -> dict[str, Any]:
        believed = sorted((s for s in sightings if s.believed), key=lambda s: s.score)
        best = {seen.label: seen.heading for seen in believed}
        found = [
            label
            for label, headings in self.present.items()
            if label in best and any(abs(wrap(best[label] - h)) <= TOLERANCE for h in headings)
        ]
        return {
            "image": self.image.name,
            "found": found,
            "missed": [label for label in self.present if label not in found],
            "false_alarms": [label for label in self.absent if label in best],
            "absent": len(self.absent),
        }


def read_labels(folder: Path) -> list[Labelled]:
    file, labelled = folder / "labels.json", []
    try:
        for name, entry in json.loads(file.read_bytes())["panoramas"].items():
            present: dict[str, list[float]] = {}
            for thing in entry["objects"]:
                heading = math.pi - math.tau * float(thing["x"])
                present.setdefault(clean_name(thing["label"]), []).append(heading)
            labelled.append(
                Labelled(folder / name, present, list(map(clean_name, entry["absent"])))
            )
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ScoaError(
            f"Cannot read {file} ({error}). It must hold "
            '{"panoramas": {FILE: {"objects": [{"label", "x"}], "absent": [LABEL]}}}.'
        ) from error
    return labelled


def evaluate(labelled: list[Labelled], detector: Detector) -> dict[str, Any]:
    scores = []
    for entry in tqdm(labelled, desc="Looking", unit="picture"):
        labels = [*entry.present, *entry.absent]
        scores.append(entry.score(detector.detect(Panorama.read(entry.image), labels)))
    return {"metrics": metrics(scores), "episodes": scores}


def metrics(scores: list[dict[str, Any]]) -> dict[str, float | None]:
    found, missed, alarms = (
        sum(len(s[key]) for s in scores) for key in ("found", "missed", "false_alarms")
    )
    present, absent = found + missed, sum(s["absent"] for s in scores)
    return {
        "recall": round(found / present, 3) if present else None,
        "false_alarms": round(alarms / absent, 3) if absent else None,
        "present": present,
        "absent": absent,
    }
