"""`scoa look`."""

from argparse import Namespace
from typing import Any

from tqdm import tqdm

from scoa_ros.errors import ScoaError
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.vocabulary import clean_name

MAX_LABELS = 200


def run(arguments: Namespace) -> list[dict[str, Any]]:
    typed = [words.strip() for words in arguments.labels.split(",") if words.strip()] or [""]
    if len(typed) > MAX_LABELS:
        raise ScoaError(f"{len(typed)} labels are too many. Give at most {MAX_LABELS} at a time.")
    labels = {words: clean_name(words) for words in typed}
    for path in arguments.images:
        Panorama.read(path)  # So that a bad picture is refused before the long work.
    detector, results = Detector(arguments.models), []
    for path in tqdm(arguments.images, desc="Looking", unit="picture", delay=2):
        found = detector.detect(Panorama.read(path), list(labels.values()))
        sightings = [
            seen.to_json() | {"label": words}
            for seen in sorted(found, key=lambda seen: -seen.score)
            for words, name in labels.items()
            if seen.believed and seen.label == name
        ]
        results.append({"image": str(path), "sightings": sightings})
    return results


def describe(results: list[dict[str, Any]]) -> str:
    lines = []
    for result in results:
        lines.append(result["image"] + ("" if result["sightings"] else ": nothing"))
        for seen in result["sightings"]:
            side = "left" if seen["heading_deg"] > 0 else "right"
            lines.append(
                f"  {seen['label']:<20} {seen['score']:.2f} {abs(seen['heading_deg']):4.0f}° {side}"
            )
    return "\n".join(lines)
