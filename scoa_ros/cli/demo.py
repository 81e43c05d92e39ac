"""`scoa demo`."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from scoa_ros.cli.records import describe, failed
from scoa_ros.errors import ScoaError
from scoa_ros.files import writable
from scoa_ros.nodes import interfaces, parameters
from scoa_ros.perception.detector import prepared
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.gazebo.installation import installed
from scoa_ros.sim.gazebo.world import prepare

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    target = "" if arguments.target is None else clean_name(arguments.target)
    person = arguments.person or ("none" if arguments.world else "simulated")
    place = _world(arguments, target, person)
    given = parameters.read_file(arguments.params) if arguments.params else {}
    if arguments.checkpoint:
        # Here, since torch takes seconds to import.
        from scoa_ros.policy import checkpoint
        from scoa_ros.policy.paper.network import PaperNetwork

        is_paper = isinstance(checkpoint.load_either(arguments.checkpoint), PaperNetwork)
        given["policy"] = "paper" if is_paper else "robot"
        given["checkpoint"] = str(arguments.checkpoint)
    if arguments.memory:
        given["memory"] = str(writable(arguments.memory))
    if arguments.models:
        given["models"] = str(arguments.models)
    # Set-up happens here and not in the nodes, so that its progress shows.
    prepared(given.get("models"))
    if person == "voice":
        given["recognizer"] = _prepare_hearing(given.get("recognizer", "vosk"), given.get("models"))
    interfaces.load()
    episode, out = None, writable(arguments.out)
    if not arguments.world:
        episode = Episode.generate(arguments.house, target)
        rooms = sum(room.kind != "corridor" for room in episode.house.plan.rooms)
        lacks = "" if episode.instances else f", and no {episode.target}"
        print(f"House {arguments.house} has {rooms} rooms{lacks}.", file=sys.stderr)
    if arguments.gazebo:
        installed()

    from scoa_ros.nodes.demo import demo  # Only now is rclpy known to be there.

    given |= place | {"hidden": target, "house": arguments.house}
    simulator = "gazebo" if arguments.gazebo else "simulator"
    record = demo(simulator, episode or target, person, out, given)
    print(f"Report: {out / 'report.html'}", file=sys.stderr)
    return record


def _world(arguments: Namespace, target: str, person: str) -> dict[str, str]:
    """The parameters that name it. It is tried here, ahead of any download."""
    if not arguments.world:
        if arguments.start:
            raise ScoaError("A generated house has its own start. Give --start only with --world.")
        return {"world": ""}
    if not (arguments.gazebo and target):
        raise ScoaError("--world needs --gazebo, and a --target to look for.")
    if person == "simulated":
        raise ScoaError(
            "No simulated person knows this world. Use --person none, keyboard or voice."
        )
    start = arguments.start or "0,0,0"
    with tempfile.TemporaryDirectory() as scratch:
        prepare(arguments.world, parameters.pose_in(start), Path(scratch), real_time=False)
    return {"world": str(arguments.world), "start": start}


def _prepare_hearing(name: str, models: str | None) -> str:
    from scoa_ros.speech.microphone import Microphone
    from scoa_ros.speech.recognisers import recogniser

    Microphone().close()
    return type(recogniser(name, Path(models) if models else None, print)).__name__.lower()
