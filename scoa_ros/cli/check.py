"""`scoa check`."""

import math
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from scoa_ros.bags.checking import checked
from scoa_ros.bags.reading import Bag
from scoa_ros.cli.arguments import named_topics
from scoa_ros.cli.tables import table


def run(arguments: Namespace) -> dict[str, Any]:
    with Bag(arguments.bag) as bag:
        topics = checked(bag, named_topics(arguments), math.radians(arguments.fov_deg))
        return {
            "topics": {name: asdict(bag.topics[name]) for name in sorted(bag.topics)},
            "duration_s": round(bag.duration, 6),
            "problems": topics.problems + bag.damage,
        }


def describe(result: dict[str, Any]) -> str:
    rows = [{"topic": name, **topic} for name, topic in result["topics"].items()]
    verdict = result["problems"] or ["The bag can be replayed."]
    return "\n".join([table(rows), f"{result['duration_s']:.1f} s long.", *verdict])


def failed(result: dict[str, Any]) -> bool:
    return bool(result["problems"])
