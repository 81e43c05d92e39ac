"""`scoa check`."""

import math
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scoa_ros.cli.arguments import named_topics
from scoa_ros.cli.tables import table
from scoa_ros.errors import ScoaError
from scoa_ros.nodes import interfaces, parameters

_OF_EVERY_LAUNCH = "target", "use_sim_time", "log_level", "rviz", "nodes"


def run(arguments: Namespace) -> dict[str, Any]:
    words = arguments.bag
    if all(":=" in word for word in words):
        return _live(dict(word.split(":=", 1) for word in words), arguments)
    if len(words) > 1:
        raise ScoaError("Give one bag; or for a live robot, only arguments such as radius:=5.")
    return _recorded(Path(words[0]), arguments)


def _recorded(path: Path, arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.bags.checking import checked
    from scoa_ros.bags.reading import Bag

    with Bag(path) as bag:
        topics = checked(bag, named_topics(arguments), math.radians(arguments.fov_deg))
        return {
            "topics": {name: asdict(bag.topics[name]) for name in sorted(bag.topics)},
            "duration_s": round(bag.duration, 6),
            "problems": topics.problems + bag.damage,
        }


def _live(words: dict[str, str], arguments: Namespace) -> dict[str, Any]:
    remap = parameters.in_namespace(words.pop("namespace", arguments.namespace))
    for role, topic in named_topics(arguments).items():
        if topic:
            words.setdefault(f"{role.replace('map', 'costmap')}_topic", topic)
    if arguments.fov_deg:
        words.setdefault("fov_deg", str(arguments.fov_deg))
    given = parameters.of_launch({k: v for k, v in words.items() if k not in _OF_EVERY_LAUNCH})
    interfaces.load()
    from scoa_ros.nodes.base import spin
    from scoa_ros.nodes.checker import CheckerNode

    if (result := spin(lambda: CheckerNode(given, arguments.wait), remap).result) is None:
        raise KeyboardInterrupt
    return result


def describe(result: dict[str, Any]) -> str:
    lines = [table([{"topic": name, **topic} for name, topic in result["topics"].items()])]
    if "duration_s" in result:
        lines.append(f"{result['duration_s']:.1f} s long.")
    elif result["panorama_s"]:
        lines.append(f"A panorama takes {result['panorama_s']:.1f} s on this computer.")
    fine = "The bag can be replayed." if "duration_s" in result else "This robot can search."
    return "\n".join(lines + (result["problems"] or [fine]))


def failed(result: dict[str, Any]) -> bool:
    return bool(result["problems"])
