"""Scoring an agent on CVDN or REVERIE."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.agent import together
from scoa_ros.benchmarks.baselines import blind_walk, random_walk
from scoa_ros.benchmarks.batch import World, buildings_of
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.person import Knower
from scoa_ros.benchmarks.rollout import walk
from scoa_ros.benchmarks.scoring import score, submission
from scoa_ros.benchmarks.sights import WORDS
from scoa_ros.benchmarks.stage import stage_in
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.benchmarks.views import views_of
from scoa_ros.errors import ScoaError
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.policy.policies import Scoa
from scoa_ros.workers import workers

_AT_ONCE = 16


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


def robot_walks(
    policy: Scoa,
    data: Data,
    tasks: Sequence[Task],
    *,
    person: bool,
    wrong: float = 0,
    models: Path | None = None,
) -> list[Walk]:
    if person:
        require_keys(tasks, "Give --person none.")
    words = embeddings_of([*WORDS, *(task.target for task in tasks)], models)
    once = sorted({task.search: task for task in tasks}.items())
    parts = [[task for _, task in once[n : n + _AT_ONCE]] for n in range(0, len(once), _AT_ONCE)]
    with workers() as pool:
        jobs = pool.map(partial(_walks, policy, data.root, words, person, wrong), parts)
        walks = [w for part in tqdm(jobs, "Searching", len(parts), unit="batch") for w in part]
    done = dict(zip((search for search, _ in once), walks, strict=True))
    return [done[task.search] for task in tasks]


def _walks(
    policy: Scoa,
    root: Path,
    words: dict[str, Floats],
    person: bool,
    wrong: float,
    tasks: list[Task],
) -> list[Walk]:
    stage, searches = stage_in(root), []
    for task in tasks:
        ask = Knower(task, stage.rooms(task.building.scan), wrong).ask if person else None
        searches.append(stage.agent(task, words).search(ask))
    return together(searches, policy)


def require_keys(tasks: Sequence[Task], fix: str) -> None:
    if not all(task.goals for task in tasks):
        raise ScoaError(f"These episodes do not say where their goals are. {fix}")
