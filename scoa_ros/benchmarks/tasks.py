"""One episode of a benchmark, with its answer keys, and the walk that an agent makes of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from scoa_ros.arrays import Floats, Ints
from scoa_ros.benchmarks.folder import read_json
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.dialogue.questions import CONE
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import wrap

T = TypeVar("T")
TEACHERS = "oracle", "navigator", "mixed", "whole"
MAX_EPISODES = 200_000


@dataclass(frozen=True)
class Task:
    key: dict[str, Any]
    """What names it in the benchmark's submission format."""
    group: str
    """Episodes that are no independent trials, such as those of one dialogue, share it."""
    building: Building
    target: str
    start: int
    heading: float
    goals: list[int]
    """This and what follows are answer keys. It is empty in a benchmark's test split."""
    paths: dict[str, list[int]] = field(default_factory=dict)
    """By teacher, where that is not the whole shortest way."""

    @property
    def search(self) -> tuple[Any, ...]:
        """Episodes that share it are one and the same to an agent that reads no instruction."""
        end = self.paths.get("whole", [])[-1:]
        return self.building.scan, self.target, self.start, self.heading, *self.goals, *end

    @cached_property
    def left(self) -> Floats:
        """Metres from each viewpoint to the nearest goal."""
        return self.building.metres[:, self.goals].min(axis=1, initial=np.inf)

    @cached_property
    def _nearest_goals(self) -> Ints:
        return np.take(self.goals, self.building.metres[:, self.goals].argmin(axis=1))

    def nearest_goal(self, node: int) -> int:
        return int(self._nearest_goals[node])

    def path(self, teacher: str) -> list[int]:
        return self.paths.get(teacher) or self.building.path(
            self.start, self.nearest_goal(self.start)
        )

    def best_next(self, node: int) -> int:
        return int(self.building.next[node, self.nearest_goal(node)])

    def lies_towards(self, node: int, heading: float) -> bool:
        """The true answer to a question about a direction."""
        following = self.best_next(node)
        return (
            following != node
            and abs(wrap(self.building.heading(node, following) - heading)) <= CONE
        )


@dataclass
class Walk:
    nodes: list[int]
    """Every viewpoint passed through, from the start."""
    questions: list[dict[str, Any]] = field(default_factory=list)
    """`text`, `reply`, and the `step` at which it was asked, as an index into `nodes`."""


def read_entries(file: Path, read: Callable[[dict[str, Any]], Iterator[T]], name: str) -> list[T]:
    entries = read_json(file)
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_EPISODES:
        raise ScoaError(f"{file} is no list of 1 to {MAX_EPISODES} episodes. Give one of {name}'s.")
    episodes: list[T] = []
    for number, entry in enumerate(entries, 1):
        try:
            episodes += read(entry)
        except (KeyError, TypeError, ValueError, IndexError, AttributeError, SyntaxError) as error:
            raise ScoaError(
                f"Episode {number} of {file} is not in {name}'s format ({error!r}). Correct it."
            ) from error
    return episodes


def read_tasks(
    file: Path, tasks_of: Callable[[dict[str, Any]], Iterator[Task]], name: str
) -> list[Task]:
    tasks = read_entries(file, tasks_of, name)
    for task in tasks:
        if not np.isfinite(task.heading) or (task.goals and np.isinf(task.left[task.start])):
            raise ScoaError(
                f"{task.key} in {file} has no heading, or no way to its goal. Correct it."
            )
    return tasks
