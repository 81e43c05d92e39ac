"""`scoa train cvdn|reverie --config robot`: searches on the graphs of the training houses."""

from collections import defaultdict
from collections.abc import Generator
from functools import cache, partial
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.agent import GraphAgent, together
from scoa_ros.benchmarks.catalogue import BENCHMARKS
from scoa_ros.benchmarks.person import Knower
from scoa_ros.benchmarks.sights import WORDS
from scoa_ros.benchmarks.stage import stage_in
from scoa_ros.benchmarks.tasks import Task
from scoa_ros.errors import ScoaError
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy.policies import Choice
from scoa_ros.policy.situation import Situation
from scoa_ros.training.lessons import Rollout, Trier, Truth
from scoa_ros.training.robot import train
from scoa_ros.training.settings import Settings

_KEPT = 0.25
"""Of a search's steps, since each is much like the last."""


def train_graphs(
    benchmark: str, root: Path, out: Path, settings: Settings, models: Path | None = None
) -> Path:
    if not (tasks := [group[0] for group in _tasks(benchmark, root)]):
        raise ScoaError(f"{root} holds no episode in a training house. See docs/paper.md.")
    stage_in(root).rooms(tasks[0].building.scan)
    words = embeddings_of([*WORDS, *(task.target for task in tasks)], models)
    searches = partial(_searches, benchmark, root, words, settings)
    return train(out, settings, searches, subject=benchmark, models=models)


@cache
def _tasks(benchmark: str, root: Path) -> list[list[Task]]:
    """In groups, so that a long search with many starts is drawn no more often than a short one."""
    groups = defaultdict[tuple[str, str], list[Task]](list)
    for task in BENCHMARKS[benchmark].training(stage_in(root).data, "whole"):
        if np.isfinite(task.left[task.start]):
            groups[task.building.scan, task.group].append(task)
    return list(groups.values())


def _searches(
    benchmark: str,
    root: Path,
    words: dict[str, Floats],
    settings: Settings,
    weights: dict[str, Floats],
    numbers: list[int],
) -> list[Rollout]:
    rng, tasks = np.random.default_rng([settings.seed, numbers[0], 6]), _tasks(benchmark, root)
    groups = [tasks[number] for number in rng.integers(len(tasks), size=len(numbers))]
    chosen = [group[rng.integers(len(group))] for group in groups]
    searches = [_noted(task, root, words, settings, rng) for task in chosen]
    return together(searches, Trier(weights, rng))


def _noted(
    task: Task, root: Path, words: dict[str, Floats], settings: Settings, rng: np.random.Generator
) -> Generator[Situation, Choice, Rollout]:
    agent, rooms = stage_in(root).agent(task, words), stage_in(root).rooms(task.building.scan)
    person = Knower(task, rooms, float(rng.choice([0, settings.wrong_replies])))
    alone, rollout = rng.random() < settings.empty_houses, Rollout()
    search = agent.search(None if alone else person.ask)
    situation = next(search)
    while True:
        choice = yield situation
        if rng.random() < _KEPT or (choice.eagerness > 0 and not alone):
            rollout.steps.append((situation, _truth(task, agent, person, rooms.kinds, situation)))
        try:
            situation = search.send(choice)
        except StopIteration as end:
            before, after = task.left[[task.start, agent.chart.here]]
            figures = {"progress": before - after, "success": after == 0}
            if alone:
                rollout.figures = {f"{name} alone": value for name, value in figures.items()}
            else:
                rollout.figures = figures | {"questions": len(end.value.questions)}
            return rollout


def _truth(
    task: Task, agent: GraphAgent, person: Knower, kinds: Floats, situation: Situation
) -> Truth:
    known, here = agent.known, agent.chart.here
    left = task.left[known]
    return Truth(
        left=left,
        detours=np.maximum(situation.metres + left - task.left[here], 0) / 2,
        succeeds=left == 0,
        place_rooms=kinds[known],
        target_room=np.array([person.room]),
        true_yes=np.array([person.truth(question, here) for question in agent.questions]),
    )
