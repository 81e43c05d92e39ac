"""`scoa replay`."""

import json
import math
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from scoa_ros.bags.checking import require
from scoa_ros.bags.inspection import inspect
from scoa_ros.bags.playback import Playback
from scoa_ros.bags.reading import Bag
from scoa_ros.bags.replay import Passenger, RecordedPerson, replay
from scoa_ros.bags.stops import Stop
from scoa_ros.cli import records
from scoa_ros.cli.arguments import named_topics
from scoa_ros.cli.people import person_named
from scoa_ros.cli.tables import as_csv, figures, table
from scoa_ros.dialogue.replies import Person
from scoa_ros.errors import ScoaError
from scoa_ros.evaluation import recordings
from scoa_ros.files import writable, write_atomically
from scoa_ros.geometry.pose import length_of
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Scoa
from scoa_ros.report import folder
from scoa_ros.search.record import Outcome


def run(arguments: Namespace) -> dict[str, Any]:
    target, fov = clean_name(arguments.target), math.radians(arguments.fov_deg)
    weights = [None if str(file) == "shipped" else file for file in arguments.checkpoint or [None]]
    several = len(arguments.bags) * len(weights) > 1
    rows: list[dict[str, Any]] = []
    with ExitStack() as stack:
        bags = [stack.enter_context(Bag(path)) for path in arguments.bags]
        chosen = [require(bag, named_topics(arguments), fov) for bag in bags]
        policies, out = [Scoa(checkpoint.load(file)) for file in weights], writable(arguments.out)
        detector, person_at = Detector(arguments.models), _people(arguments)
        for bag, topics in zip(bags, chosen, strict=True):
            playback = Playback(bag, rig := inspect(bag, topics, fov), arguments.every)
            riders = replay(playback, target, policies, detector, person_at)
            if notes := bag.damage + rig.notes:
                print(*notes, sep="\n")
            if not riders[0].run.panoramas and riders[0].run.outcome is Outcome.NOT_FOUND:
                raise ScoaError(
                    f"No picture on {topics.image} could be placed. Record the camera and the "
                    "odometry at the same time."
                )
            source = {"bag": str(bag.path), "image_topic": topics.image, "notes": notes}
            for file, rider in zip(weights, riders, strict=True):
                place = out / f"run-{len(rows) + 1}" if several else out
                record = _save(rider, place, source, arguments.at)
                names = {"bag": str(bag.path), "checkpoint": str(file or "shipped")}
                rows.append(names | {"outcome": record["outcome"]} | record["metrics"])
                print(f"Report: {place / 'report.html'}")
            if record["outcome"] == "cancelled":
                break
    if not several:
        return record
    folder.set_aside(out, "comparison.json", "comparison.csv")
    write_atomically(out / "comparison.json", json.dumps({"runs": rows}).encode() + b"\n")
    write_atomically(out / "comparison.csv", as_csv(rows).encode("utf-8-sig", "replace"))
    return {"runs": rows}


def _people(arguments: Namespace) -> Callable[[Stop], Person]:
    if arguments.person == "bag":
        return RecordedPerson
    person = person_named(arguments.person, arguments.models)
    return lambda stop: person


def _save(rider: Passenger, out: Path, source: dict[str, Any], at: Any) -> dict[str, Any]:
    record = rider.run.to_json() | source
    recordings.add_agreement(record, rider.passed)
    if at is not None:
        recordings.add_rewards(record, lambda point: length_of(point - at))
        record["targets"] = [[at[0] - 0.1, at[1] - 0.1, at[0] + 0.1, at[1] + 0.1]]
    record["metrics"] = recordings.metrics(record, rider.seeing_seconds)
    folder.write(rider.run, out, **record)
    return folder.read(out)


def describe(result: dict[str, Any]) -> str:
    if "runs" in result:
        return table(result["runs"])
    return f"{result['reason']}\n{figures(result['metrics'])}"


def failed(result: dict[str, Any]) -> bool:
    return any(map(records.failed, result.get("runs", [result])))
