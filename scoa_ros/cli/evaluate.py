"""`scoa evaluate`."""

from argparse import Namespace
from collections import Counter
from typing import Any

from scoa_ros.cli.tables import figures
from scoa_ros.evaluation import houses, seeing
from scoa_ros.perception.detector import Detector
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Frontier, Scoa
from scoa_ros.sim.eyes import RenderedEyes


def run(arguments: Namespace) -> dict[str, Any]:
    if arguments.subject == "seeing":
        labelled = seeing.read_labels(arguments.data)
        return seeing.evaluate(labelled, Detector(arguments.models))
    kind = Frontier if arguments.policy == "frontier" else Scoa
    policy, detector = kind(checkpoint.load(arguments.checkpoint)), Detector(arguments.models)
    return houses.evaluate(
        range(arguments.seed, arguments.seed + arguments.count),
        policy,
        lambda episode: RenderedEyes(episode.house, detector),
        person=arguments.person == "simulated",
        wrong=arguments.wrong,
    )


def describe(result: dict[str, Any]) -> str:
    causes = Counter(episode["cause"] for episode in result["episodes"] if episode.get("cause"))
    return figures(result["metrics"] | {f"failed: {why}": n for why, n in causes.most_common()})
