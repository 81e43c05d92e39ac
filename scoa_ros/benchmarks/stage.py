"""Sets a task up for the `robot` configuration, and keeps its answer keys from the agent."""

from functools import cache
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.agent import GraphAgent
from scoa_ros.benchmarks.explored import Explored
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.keys import Rooms
from scoa_ros.benchmarks.sights import WORDS, Sights
from scoa_ros.benchmarks.tasks import Task
from scoa_ros.benchmarks.viewpoints import Viewpoints


class Stage:
    def __init__(self, root: Path) -> None:
        data = self.data = Data(root)
        self.sights = cache(lambda scan: Sights(data, data.building(scan)))
        self.rooms = cache(lambda scan: Rooms(data, data.building(scan)))
        self._words: Floats | None = None

    def agent(self, task: Task, embeddings: dict[str, Floats]) -> GraphAgent:
        """`embeddings` are of `WORDS` and of the target."""
        if self._words is None:
            self._words = np.array([embeddings[word] for word in WORDS])
        chart, sights = Explored(task.building, task.start), self.sights(task.building.scan)
        viewpoints = Viewpoints(chart, sights, task.target, embeddings[task.target], self._words)
        return GraphAgent(chart, viewpoints, task.heading, exact="instr_id" in task.key)


stage_in = cache(Stage)
"""A worker's own."""
