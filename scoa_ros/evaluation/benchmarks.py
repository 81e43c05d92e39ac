"""Scoring an agent on CVDN or REVERIE."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from scoa_ros.benchmarks.baselines import blind_walk, random_walk
from scoa_ros.benchmarks.batch import World, buildings_of
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.rollout import walk
from scoa_ros.benchmarks.scoring import score, submission
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.benchmarks.views import views_of
from scoa_ros.errors import ScoaError
from scoa_ros.policy.paper.network import PaperNetwork


def result(tasks: Sequence[Task], walks: Sequence[Walk], reference: str) -> dict[str, Any]:
    return score(tasks, walks, reference) | {"episodes": list(map(submission, tasks, walks))}


def baseline(name: str, tasks: Sequence[Task], reference: str) -> list[Walk]:
    """`teacher` is no agent: it reads the answer key."""
    if name == "teacher":
        require_keys(tasks, "Give another --policy.")
        return [Walk(task.path(reference)) for task in tasks]
    agent, rng = {"random": random_walk, "blind": blind_walk}[name], np.random.default_rng(0)
    return [agent(task, rng) for task in tasks]


def world_for(
    network: PaperNetwork,
    data: Data,
    tasks: Sequence[Task],
    features: Path | None = None,
    models: Path | None = None,
) -> World:
    words, buildings = network.design.caption_words, buildings_of(tasks)
    if bool(words) == bool(features):
        fix = "captions. Give no --features" if words else "image features. Give --features"
        raise ScoaError(f"The checkpoint was trained on {fix}.")
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device)
    return World(buildings, *views_of(data, buildings, features or words, models)).to(device)


def paper_walks(
    network: PaperNetwork,
    world: World,
    tasks: Sequence[Task],
    *,
    person: bool,
    wrong: float = 0,
    steps: int = 0,
) -> list[Walk]:
    if person:
        require_keys(tasks, "Give --person none.")
    return walk(
        network, world, tasks, steps=steps or network.design.steps, person=person, wrong=wrong
    )


def require_keys(tasks: Sequence[Task], fix: str) -> None:
    if not all(task.goals for task in tasks):
        raise ScoaError(f"These episodes do not say where their goals are. {fix}")
