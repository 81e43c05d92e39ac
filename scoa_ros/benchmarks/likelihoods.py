"""On a graph: how likely a true yes is, were the target at or beyond each known viewpoint."""

import numpy as np
from scipy.special import softmax

from scoa_ros.arrays import Floats, Ints
from scoa_ros.benchmarks.explored import Explored
from scoa_ros.benchmarks.graphs import STOREY
from scoa_ros.dialogue.evidence import Answer, weighed
from scoa_ros.dialogue.questions import CONE, Question
from scoa_ros.geometry.pose import wrap

_RISES = np.arange(-9, 9.1, 0.5)
"""Heights that the target may be at, above the start."""
_FLOOR_TO_FLOOR = 2.9


class Likelihoods:
    def __init__(self, chart: Explored, known: Ints, answers: list[tuple[Answer, int]]) -> None:
        """Each answer comes with the node at which it was given."""
        self._chart, self._known, self._open = chart, known, ~chart.visited[known]
        self._base = chart.positions[chart.nodes[0], 2]
        # Beyond an unvisited viewpoint there may be stairs.
        offsets = _RISES - (chart.positions[known, 2] - self._base)[:, None]
        elsewhere = np.exp(-((np.abs(offsets) - _FLOOR_TO_FLOOR) ** 2) / 2)
        self._heights = np.exp(-2 * offsets**2) + 0.12 * self._open[:, None] * elsewhere + 1e-5
        before = self._heights.sum(axis=1)
        self.evidence = np.zeros((len(known), 3))
        """The log likelihood of the answers about the way, about a spot, and about floors."""
        for answer, node in answers:
            if (question := answer.question).kind == "floor":
                self._heights *= np.exp(weighed(self._on_floor(question, node), answer.lean))
            elif question.kind != "room":
                column = int(question.kind in ("here", "confirmation"))
                self.evidence[:, column] += weighed(self.yes([question], node)[0], answer.lean)
        self.evidence[:, 2] = np.log(self._heights.sum(axis=1) / before)
        self.evidence -= self.evidence.max(axis=0)

    def yes(self, questions: list[Question], node: int) -> Floats:
        """Questions x places. Those about kinds of room are the network's to judge."""
        inside = np.exp(-((self._chart.metres[node, self._known] / 3.2) ** 2))
        inside *= np.where(self._open, 0.35, 0.92)
        inside[self._known == node] = 0.99
        bearings, shares = self.set_offs(node)
        asked = np.array([question.pose.yaw + question.heading for question in questions])
        yes = (np.abs(wrap(asked[:, None] - bearings)) <= CONE) @ shares * (1 - inside)
        for row, question in zip(yes, questions, strict=True):
            if question.kind == "floor":
                row[:] = self._heights @ self._on_floor(question, node) / self._heights.sum(axis=1)
            elif question.kind in ("room", "here", "confirmation"):
                row[:] = inside * (question.kind != "room")
        return np.asarray(yes)

    def set_offs(self, node: int) -> tuple[Floats, Floats]:
        """The bearing of each way out of a node, and ways x places: the chance that the shortest
        way takes it. An unvisited neighbour may hide a short cut."""
        chart, known = self._chart, self._known
        near, steps, bearings = chart.neighbours(node)
        if not len(near):
            return np.zeros(1), np.ones((1, len(known)))
        spans = (chart.positions[known] - chart.positions[near, None]) * (1, 1, 4)
        hoped = 1.25 * np.linalg.norm(spans, axis=-1) + 0.5 + 3 * chart.visited[near, None]
        lengths = steps[:, None] + np.minimum(chart.metres[near][:, known], hoped)
        return bearings, softmax(-lengths / np.where(self._open, 0.6, 0.25), axis=0)

    def _on_floor(self, question: Question, node: int) -> Floats:
        rises = _RISES + self._base - self._chart.positions[node, 2]
        return np.asarray((rises if question.about == "upstairs" else -rises) > STOREY, float)
