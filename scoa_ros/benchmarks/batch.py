"""Many walks at once, over several houses held as one set of arrays."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from scoa_ros.arrays import Floats, Ints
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
        self.ways = np.full((firsts[-1], max(b.ways.shape[1] for b in buildings), 2), np.nan)
        for building, first in self.first.items():
            self.ways[first : first + len(building.ways), : building.ways.shape[1]] = building.ways
        self.device = torch.device("cpu")

    def to(self, device: torch.device) -> "World":
        self.views, self.device = self.views.to(device), device
        return self


class Walkers:
    """`rows` are those of the tasks that have not stopped, and every argument is for those."""

    def __init__(self, world: World, tasks: Sequence[Task]) -> None:
        self._world, self.tasks, self.stop = world, tasks, world.ways.shape[1]
        self.walks, self.rows = [Walk([task.start]) for task in tasks], np.arange(len(tasks))
        self._headings = np.array([task.heading for task in tasks])
        self._firsts = np.array([world.first[task.building] for task in tasks])

    def each(self) -> list[tuple[Task, int]]:
        return [(self.tasks[row], self.walks[row].nodes[-1]) for row in self.rows.tolist()]

    def look(self, kept: Tensor | None) -> Scene:
        """All that an agent is told. `kept` is dropout's mask of the features."""
        world, here = self._world, [node for _, node in self.each()]
        nodes, seen = self._numbers(here), np.ones((len(here), 36), bool)
        views = self.views_from(here) if kept is None else self.views_from(here).mul_(kept[:, None])
        return Scene.of(
            views, seen, world.objects[nodes], self._headings[self.rows], world.ways[nodes]
        )

    def views_from(self, nodes: Sequence[int]) -> Tensor:
        return self._world.views[self._numbers(nodes)].float()

    def move(self, ways: Ints) -> None:
        for row, (task, node), way in zip(self.rows, self.each(), ways, strict=True):
            if way != self.stop:
                self.walks[row].nodes.append(int(task.building.neighbours[node, way]))
                self._headings[row] = task.building.ways[node, way, 0]
        self.rows = self.rows[ways != self.stop]

    def _numbers(self, nodes: Sequence[int]) -> Ints:
        return np.add(nodes, self._firsts[self.rows])
