"""`scoa bench`."""

import sys
from argparse import Namespace
from itertools import chain
from typing import Any

from scoa_ros.cli.tables import figures
from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.bench import sizes
from scoa_ros.evaluation.bench.commands import commands
from scoa_ros.evaluation.bench.pipeline import HOUSES, Scene, beside_the_paper, scene_of
from scoa_ros.nodes import interfaces
from scoa_ros.perception.detector import Detector, prepared
from scoa_ros.perception.observing import observe
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Scoa


def run(arguments: Namespace) -> dict[str, Any]:
    if arguments.maps and not any(arguments.maps.rglob("*.yaml")):
        raise ScoaError(
            f"{arguments.maps} holds no map. Name a folder with map_server's YAML files."
        )
    policy = Scoa(checkpoint.load(arguments.checkpoint))
    prepared(arguments.models)
    scenes = list(map(scene_of, HOUSES))
    result = _rounded(beside_the_paper(scenes, arguments.checkpoint, arguments.models))
    return result | (_all(arguments, scenes, policy) if arguments.all or arguments.maps else {})


def _all(arguments: Namespace, scenes: list[Scene], policy: Scoa) -> dict[str, Any]:
    interfaces.load()
    from scoa_ros.nodes.bench import bench_nodes  # Only now is rclpy known to be there.

    print("Timing the nodes, other sizes and the commands, for some minutes.", file=sys.stderr)
    given = {name: str(getattr(arguments, name) or "") for name in ("checkpoint", "models")}
    nodes, detector, first = bench_nodes(scenes[0], given), Detector(arguments.models), scenes[0]
    seen = observe(detector, first.frames, [first.target], base=first.base, scan=first.scan)
    timings = chain(
        sizes.cameras(scenes, detector),
        sizes.decisions(seen, first.target, policy, arguments.maps),
        commands(arguments.models),
    )
    return _rounded(nodes) | {"seconds": _rounded(dict(timings))}


def _rounded(values: dict[str, float]) -> dict[str, Any]:
    return {name: round(float(value), 3) for name, value in values.items()}


def describe(result: dict[str, Any]) -> str:
    seconds = {name: f"{value} s" for name, value in result.get("seconds", {}).items()}
    return figures({name: result[name] for name in result if name != "seconds"} | seconds)
