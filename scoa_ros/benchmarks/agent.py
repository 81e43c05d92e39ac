"""The `robot` configuration on a graph: the same policy and dialogue, with viewpoints as places."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.explored import Explored
from scoa_ros.benchmarks.likelihoods import Likelihoods
from scoa_ros.benchmarks.tasks import Walk
from scoa_ros.benchmarks.viewpoints import Viewpoints
from scoa_ros.dialogue.history import MAX_QUESTIONS, History
from scoa_ros.dialogue.questions import Question, about_the_floor, about_the_room, about_the_way
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.pose import Pose, angle_of
from scoa_ros.policy.policies import Choice, Scoa
from scoa_ros.policy.situation import Scene, Situation

T = TypeVar("T")
_EXPLORED = 0.06
"""The belief in all unvisited places together, below which it goes where it will stop."""


class GraphAgent:
    def __init__(
        self, chart: Explored, viewpoints: Viewpoints, heading: float, *, exact: bool
    ) -> None:
        """If only an `exact` stop counts, it ends at the likeliest place. Otherwise it ends where
        the target is nearest on average. `heading` is Matterport's."""
        self.chart, self._viewpoints, self._exact = chart, viewpoints, exact
        self._yaw, self._history, self._asked_at = (
            math.pi / 2 - heading,
            History(),
            dict[int, int](),
        )
        self._walk = Walk(chart.nodes)
        self._scene: Scene | None = None

    def search(
        self, ask: Callable[[Question, int], Reply] | None
    ) -> Generator[Situation, Choice, Walk]:
        """Gives each situation, and is sent the policy's choice, so that many can share a batch."""
        chart, history = self.chart, self._history
        while True:
            self.known = np.flatnonzero(chart.known)
            self._pose, self._scene = Pose.at(chart.positions[chart.here, :2], self._yaw), None
            history.move(0)
            while (choice := (yield self._situation())).eagerness > 0:
                assert choice.question is not None
                question = self.questions[choice.question]
                reply = ask(question, chart.here) if ask else Reply.NONE
                self._note(question, reply, float(choice.self_lean[choice.question]))
            if (goal := self._goal(choice)) == chart.here:
                return self._walk
            # It stops on the way only at a fork, where a question may yet turn it.
            for node in chart.way(chart.here, goal)[1:]:
                self._yaw = float(
                    angle_of((chart.positions[node] - chart.positions[chart.here])[:2])
                )
                new = not chart.visited[node]
                chart.go(node)
                if new or (ask and chart.joined[node].sum() > 3):
                    break

    def _situation(self) -> Situation:
        chart, history, pose = self.chart, self._history, self._pose
        answers = [(a, self._asked_at[id(a.question)]) for a in history.answers + history.guesses]
        odds = Likelihoods(chart, self.known, answers)
        if self._scene is None:
            bearings, shares = odds.set_offs(chart.here)
            self._scene = self._viewpoints.scene(self.known, pose, bearings[shares.argmax(axis=0)])
        self.questions: list[Question] = []
        if history.may_ask and len(self._walk.questions) < MAX_QUESTIONS:
            floors = [about_the_floor(pose, floor) for floor in ("upstairs", "downstairs")]
            way = about_the_way(pose, self._viewpoints.landmarks(pose))
            arrived = Question("confirmation", "Is this it?", pose, stop=pose)
            self.questions = history.new([*way, *about_the_room(pose), *floors, arrived])
        return Situation.of(
            Viewpoints.with_evidence(self._scene, odds.evidence),
            evidence=odds.evidence.sum(axis=1),
            room_evidence=history.on_rooms(),
            talk=history.talk(),
            questions=self.questions,
            yes=odds.yes(self.questions, chart.here),
        )

    def _note(self, question: Question, reply: Reply, lean: float) -> None:
        self._asked_at[id(question)] = self.chart.here
        self._history.note(question, reply, aloud=True, lean=lean)
        entry: dict[str, Any] = {"text": question.text, "reply": reply.value, "kind": question.kind}
        if question.kind in ("direction", "landmark"):
            entry["heading"] = round((math.pi / 2 - question.bearing) % math.tau, 4)
        self._walk.questions.append(entry | {"step": len(self._walk.nodes) - 1})

    def _goal(self, choice: Choice) -> int:
        """The best unvisited place from which it can still get back to where it would stop."""
        chart, known, belief = self.chart, self.known, np.exp(choice.belief)
        edges, is_open = chart.edges[chart.here, known], ~chart.visited[known]
        losses = self._losses(belief, chart.metres[known][:, known])
        stop = known[np.where(edges <= chart.edges_left, losses + 1e-3 * edges, np.inf).argmin()]
        possible = is_open & (edges + chart.edges[stop, known] <= chart.edges_left)
        if (
            belief[possible].sum() < _EXPLORED * belief[is_open].sum()
            or belief @ is_open < _EXPLORED
        ):
            return int(stop)
        return int(known[np.where(possible, choice.action, -np.inf).argmax()])

    def _losses(self, belief: Floats, apart: Floats) -> Floats:
        if not self._exact:
            return np.asarray(apart @ belief)
        # The target is more often beyond an unvisited place than at it.
        at_hand = belief * np.where(self.chart.visited[self.known], 1, 0.2)
        return np.asarray(-10 * np.exp(-apart / 2) @ at_hand)


def together(searches: Sequence[Generator[Situation, Choice, T]], policy: Scoa) -> list[T]:
    """Runs searches side by side, with one pass of the network for a step of them all."""
    waiting, ends = {n: next(search) for n, search in enumerate(searches)}, {}
    while waiting:
        for number, choice in zip(
            list(waiting), policy.choose_each([*waiting.values()]), strict=True
        ):
            try:
                waiting[number] = searches[number].send(choice)
            except StopIteration as end:
                ends[number] = end.value
                del waiting[number]
    return [ends[number] for number in range(len(searches))]
