"""`scoa demo`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from scoa_ros.cli.records import describe, failed
from scoa_ros.files import writable
from scoa_ros.nodes import interfaces, parameters
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.perception.words import OWL_VIT, SIGLIP
from scoa_ros.pretrained.store import converted
from scoa_ros.sim.episode import Episode

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    target = "" if arguments.target is None else clean_name(arguments.target)
    given = parameters.read_file(arguments.params) if arguments.params else {}
    if arguments.checkpoint:
        from scoa_ros.policy import checkpoint  # Here, since torch takes seconds to import.

        checkpoint.load(arguments.checkpoint)
        given["checkpoint"] = str(arguments.checkpoint)
    if arguments.models:
        given["models"] = str(arguments.models)
    # Set-up happens here and not in the nodes, so that its progress shows.
    for source in OWL_VIT, SIGLIP:
        converted(source, given.get("models"))
    if arguments.person == "voice":
        given["recognizer"] = _prepare_hearing(given.get("recognizer", "vosk"), given.get("models"))
    interfaces.environment()
    episode, out = Episode.generate(arguments.house, target), writable(arguments.out)
    rooms = sum(room.kind != "corridor" for room in episode.house.plan.rooms)
    lacks = "" if episode.instances else f", and no {episode.target}"
    print(f"House {arguments.house} has {rooms} rooms{lacks}.", file=sys.stderr)

    from scoa_ros.nodes.demo import demo  # Only now is rclpy known to be there.

    record = demo(episode, arguments.person, out, given | {"hidden": target})
    print(f"Report: {out / 'report.html'}", file=sys.stderr)
    return record


def _prepare_hearing(name: str, models: str | None) -> str:
    from scoa_ros.speech.microphone import Microphone
    from scoa_ros.speech.recognisers import recogniser

    Microphone().close()
    return type(recogniser(name, Path(models) if models else None, print)).__name__.lower()
