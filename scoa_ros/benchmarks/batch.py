"""Many walks at once, over several houses held as one set of arrays."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.policy.paper.network import Scene


def buildings_of(tasks: Sequence[Task]) -> list[Building]:
    return sorted({task.building for task in tasks}, key=lambda building: building.scan)


class World:
    def __init__(self, buildings: Sequence[Building], views: Floats, objects: Ints) -> None:
        firsts = np.cumsum([0, *(len(building.names) for building in buildings)])
        self.first = dict(zip(buildings, firsts.tolist(), strict=False))
        self.views, self.objects = torch.from_numpy(views), objects
        self.gists = torch.from_numpy(views.mean(axis=1, dtype=np.float32))
        self.neighbours = np.full((firsts[-1], max(b.ways.shape[1] for b in buildings)), -1)
        """By their numbers within the building."""
        self.ways = np.full((*self.neighbours.shape, 2), np.nan)
        for building, first in self.first.items():
            block = np.s_[first : first + len(building.ways), : building.ways.shape[1]]
            self.neighbours[block], self.ways[block] = building.neighbours, building.ways
        self.device = torch.device("cpu")

    def to(self, device: torch.device) -> "World":
        self.views, self.gists, self.device = self.views.to(device), self.gists.to(device), device
        return self


class Walkers:
    """`rows` are those of the tasks that have not stopped, and every array is for those. Only the
    least visited neighbours are open, or the likeliest action would go to and fro between two."""

    def __init__(self, world: World, tasks: Sequence[Task]) -> None:
        self._world, self._tasks, self.stop = world, tasks, world.ways.shape[1]
        self.walks, self.rows = [Walk([task.start]) for task in tasks], np.arange(len(tasks))
        self._headings = np.array([task.heading for task in tasks])
        self._firsts = np.array([world.first[task.building] for task in tasks])
        self._trails = np.array([[task.start] for task in tasks])

    def each(self) -> list[tuple[Task, int]]:
        return [(self._tasks[row], self.walks[row].nodes[-1]) for row in self.rows.tolist()]

    def look(self, kept: Tensor | None) -> Scene:
        """All that an agent is told. `kept` is dropout's mask of the features."""
        world, here = self._world, self._here
        views = world.views[here].float()
        ways = np.where(self._open()[..., None], world.ways[here], np.nan)
        views = views if kept is None else views.mul_(kept[:, None])
        return Scene.of(
            views, np.ones((len(here), 36), bool), world.objects[here], self._headings, ways
        )

    def best_next_gists(self) -> Tensor:
        """The oracle's: the mean view from the next step of the shortest way to the goal."""
        return self._world.gists[
            self._firsts + [task.best_next(node) for task, node in self.each()]
        ]

    def taught(self, ends: Ints) -> Ints:
        """The teacher's action: the open way that is shortest to its path's end, or to stop."""
        neighbours = self._world.neighbours[self._here]
        here = self._trails[:, -1]
        metres = [
            task.building.metres[node, near] + task.building.metres[end, near]
            for (task, node), near, end in zip(self.each(), neighbours, ends, strict=True)
        ]
        costs = np.where(self._open(), metres, np.inf)
        return np.where(
            (here == ends) | np.isinf(costs.min(axis=1)), self.stop, costs.argmin(axis=1)
        )

    def move(self, ways: Ints) -> None:
        going = ways != self.stop
        self.rows, self._firsts, trails = self.rows[going], self._firsts[going], self._trails[going]
        taken = self._firsts + trails[:, -1], ways[going]
        self._trails = np.column_stack([trails, self._world.neighbours[taken]])
        self._headings = self._world.ways[taken][:, 0]
        for row, node in zip(self.rows, self._trails[:, -1].tolist(), strict=True):
            self.walks[row].nodes.append(node)

    @property
    def _here(self) -> Ints:
        """Where each stands, as a row of the world's arrays."""
        return np.asarray(self._firsts + self._trails[:, -1])

    def _open(self) -> Mask:
        neighbours = self._world.neighbours[self._here]
        visits = (neighbours[..., None] == self._trails[:, None]).sum(axis=-1)
        visits = np.where(neighbours < 0, self._trails.size, visits)
        return (neighbours >= 0) & (visits == visits.min(axis=1, keepdims=True))
