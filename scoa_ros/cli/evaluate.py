"""`scoa evaluate`."""

from argparse import Namespace
from collections import Counter
from typing import Any

from scoa_ros.cli.tables import figures
from scoa_ros.errors import ScoaError
from scoa_ros.files import writable


def run(arguments: Namespace) -> dict[str, Any]:
    subjects = {"seeing": _seeing, "houses": _houses, "locate": _locate, "directions": _directions}
    return subjects.get(arguments.subject, _benchmark)(arguments)


def _locate(arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.benchmarks.descriptions import UNSEEN, descriptions
    from scoa_ros.benchmarks.folder import Data
    from scoa_ros.evaluation.locating import Trial
    from scoa_ros.guide.meanings import Meanings

    data, policy = Data(arguments.data), arguments.policy
    trained = _trained(arguments) if arguments.checkpoint or policy in ("lstm", "scan") else None
    some = descriptions(data, arguments.episodes or data.root / UNSEEN)
    trial = Trial(data, trained, Meanings(arguments.models))
    return trial.run(some, policy, person=arguments.person == "simulated", wrong=arguments.wrong)


def _directions(arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.benchmarks.folder import Data
    from scoa_ros.benchmarks.r2r import UNSEEN, trips
    from scoa_ros.evaluation.directing import evaluate

    data, trained = Data(arguments.data), _trained(arguments)
    some = trips(data, arguments.episodes or data.root / UNSEEN)
    return evaluate(data, some, trained, arguments.policy)


def _trained(arguments: Namespace) -> Any:
    from scoa_ros.guide.checkpoint import Trained

    if not arguments.checkpoint:
        raise ScoaError(
            "This needs weights trained on Matterport's houses, whose terms forbid shipping them. "
            "Run `scoa train guide`, and give its file as --checkpoint."
        )
    return Trained.load(arguments.checkpoint)


def _seeing(arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.evaluation import seeing
    from scoa_ros.perception.detector import Detector

    labelled = seeing.read_labels(arguments.data)
    return seeing.evaluate(labelled, Detector(arguments.models, precision=arguments.precision))


def _houses(arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.evaluation.houses import Conditions, evaluate
    from scoa_ros.policy import checkpoint
    from scoa_ros.policy.policies import Frontier, Scoa
    from scoa_ros.sim.optics import Optics

    if arguments.second and arguments.modelled:
        raise ScoaError("The sensor model keeps no pictures to remember. Leave out --modelled.")
    kind = Frontier if arguments.policy == "frontier" else Scoa
    conditions = Conditions(
        earshot=arguments.earshot if arguments.person == "simulated" else 0,
        wrong=arguments.wrong,
        optics=Optics(*arguments.camera),
        modelled=arguments.modelled,
        second=arguments.second,
        models=arguments.models,
        cache=arguments.cache and writable(arguments.cache),
    )
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    return evaluate(seeds, kind(checkpoint.load(arguments.checkpoint)), conditions)


def _benchmark(arguments: Namespace) -> dict[str, Any]:
    from scoa_ros.benchmarks.catalogue import BENCHMARKS
    from scoa_ros.benchmarks.folder import Data
    from scoa_ros.benchmarks.scoring import read_submission
    from scoa_ros.evaluation import benchmarks
    from scoa_ros.policy import checkpoint
    from scoa_ros.policy.paper.network import PaperNetwork
    from scoa_ros.policy.policies import Scoa

    data = Data(arguments.data)
    tasks = BENCHMARKS[arguments.subject].episodes(data, arguments.episodes)
    if arguments.trajectories:
        walks = read_submission(arguments.trajectories, tasks)
    elif arguments.policy != "scoa":
        walks = benchmarks.baseline(arguments.policy, tasks, arguments.reference)
    elif isinstance(network := checkpoint.load_either(arguments.checkpoint), PaperNetwork):
        world = benchmarks.world_for(network, data, tasks, arguments.features, arguments.models)
        person, steps = arguments.person == "simulated", arguments.steps
        walks = benchmarks.paper_walks(
            network, world, tasks, person=person, wrong=arguments.wrong, steps=steps
        )
    else:
        if arguments.features or arguments.steps:
            raise ScoaError("--features and --steps are the paper configuration's. Leave them out.")
        person, models = arguments.person == "simulated", arguments.models
        walks = benchmarks.robot_walks(
            Scoa(network), data, tasks, person=person, wrong=arguments.wrong, models=models
        )
    return benchmarks.result(tasks, walks, arguments.reference)


def describe(result: dict[str, Any]) -> str:
    causes = Counter(episode["cause"] for episode in result["episodes"] if episode.get("cause"))
    shown = result["metrics"] | {f"failed: {why}": n for why, n in causes.most_common()}
    for name, (low, high) in result.get("intervals", {}).items():
        shown[name] = None if shown[name] is None else f"{shown[name]:.3f} ({low} to {high})"
    return figures(shown) if shown else "These episodes have no goals. --json gives the answers."
