"""The simulated person of a benchmark's episode, who gives one bit a question."""

import math
import zlib

import numpy as np

from scoa_ros.benchmarks.graphs import STOREY
from scoa_ros.benchmarks.keys import Rooms
from scoa_ros.benchmarks.tasks import Task
from scoa_ros.dialogue.questions import ROOMS, Question
from scoa_ros.dialogue.replies import Reply


class Knower:
    def __init__(self, task: Task, rooms: Rooms, wrong: float = 0.0) -> None:
        self._task, self._rooms, self._wrong = task, rooms, wrong
        self._rng = np.random.default_rng(zlib.crc32(repr(task.search).encode()))
        # REVERIE's object is seen from the rooms around it too, but its path ends in its own.
        self._home = task.paths["whole"][-1:] if "whole" in task.paths else task.goals
        self.room = int(np.bincount(rooms.kinds[self._home]).argmax())

    def ask(self, question: Question, node: int) -> Reply:
        lies = self._rng.random() < self._wrong
        return Reply.YES if self.truth(question, node) != lies else Reply.NO

    def truth(self, question: Question, node: int) -> bool:
        task, regions = self._task, self._rooms.regions
        if question.kind == "room":
            return ROOMS[self.room] == question.about
        if question.kind == "here":
            return bool(regions[node] in regions[self._home])
        if question.kind == "floor":
            heights = task.building.positions[:, 2]
            rise = np.median(heights[self._home]) - heights[node]
            return bool((rise if question.about == "upstairs" else -rise) > STOREY)
        if question.kind == "confirmation":
            return node in task.goals
        return task.lies_towards(node, math.pi / 2 - question.bearing)
