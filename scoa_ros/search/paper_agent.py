"""The `paper` configuration on a robot: ResNet views, an LSTM, and steps to a neighbour."""

import io
import math
from collections.abc import Callable

import numpy as np
import torch
from PIL import Image

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Reply
from scoa_ros.dialogue.templates import object_in, spoken
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.panorama import VIEW_HEADINGS, Panorama, nearest_view
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.turning import ALL_ROUND, Arc
from scoa_ros.policy.paper.network import NO, OWN, YES, PaperNetwork, Scene
from scoa_ros.search.decisions import Ask, Decision, Found, GiveUp, Go
from scoa_ros.search.limits import DEFAULT_RADIUS
from scoa_ros.search.reasons import Reasons

STRIDE, _SHORTEST, _APART = 2.25, 0.8, 1.0
"""Metres: Matterport's viewpoints are about a stride apart."""


class PaperAgent:
    def __init__(
        self,
        target: str,
        network: PaperNetwork,
        see: Callable[[Panorama], Floats],
        *,
        radius: float = DEFAULT_RADIUS,
    ) -> None:
        """`see` gives the features of the 36 views."""
        self.target, self._network, self._see, self._radius = target, network, see, radius
        self.reasons = Reasons()
        self._seen = list[Observation]()
        self._rng = np.random.default_rng(0)
        self._failed, self._goal = np.empty((0, 2)), np.empty((0, 2))
        with torch.no_grad():
            self._state, self._encoded = network.begin([target]), network.encode_questions()

    def remember(self, earlier: list[Observation]) -> None:
        """As published, it knows nothing of earlier searches."""

    def worth_seeing(self, pose: Pose, costmap: Grid) -> Arc:
        return ALL_ROUND

    def glance(self, seen: Observation) -> bool:
        return False

    def observe(self, observation: Observation, costmap: Grid) -> None:
        self._seen.append(observation)
        self._chart = Chart(costmap, self._seen[0].pose.point, self._radius, Stairs(self._seen))
        self._ways, self._has_asked = self._neighbours(observation), False
        picture = np.asarray(Image.open(io.BytesIO(observation.jpeg)))
        views = torch.from_numpy(self._see(Panorama(picture, picture.max(axis=-1) > 2)))
        objects = np.zeros(36, int)
        for sighting in observation.sightings:
            if sighting.believed:
                objects[nearest_view(sighting.heading)] = object_in(sighting.label)
        ways = np.zeros((len(self._ways), 2))
        ways[:, 0] = observation.pose.yaw - angle_of(
            self._chart.points[self._ways] - observation.pose.point
        )
        # A narrow camera fills no view, but the level ones still say which way is which.
        mask = views.any(-1).numpy() if views.any() else np.arange(36) // 12 == 1
        self._scene = Scene.of(views[None], mask[None], objects[None], np.zeros(1), ways[None])

    @torch.no_grad()
    def decide(self) -> Decision:
        network, here, self.reasons = self._network, self._seen[-1], Reasons()
        if not self._has_asked and (ask := self._question(here)):
            return ask
        self._state, logits = network.act(self._state, self._scene)
        points, chances = self._chart.points[self._ways], logits[0].softmax(-1)[:-1]
        self.reasons.places = np.column_stack([points, chances, chances]).tolist()
        way = int(logits.argmax())
        if way < len(points) and len(self._seen) <= network.design.steps:
            self._state = self._state._replace(last_way=self._scene.way_angles[:, way])
            self._goal = points[way]
            return Go(self._chart.goal_at(self._ways[way], here.pose))
        if any(seen.label == self.target and seen.believed for seen in here.sightings):
            return Found(here.pose)
        return GiveUp(f"The paper's policy stops here, where I do not see the {self.target}.")

    @torch.no_grad()
    def hear(self, asked: Ask, reply: Reply) -> None:
        answer = torch.tensor([{Reply.YES: YES, Reply.NO: NO}.get(reply, OWN)])
        self._state = self._network.hear(self._state, torch.ones(1), self._asked, answer)

    def blocked(self) -> None:
        self._failed = np.vstack([self._failed, self._goal])

    def hurry(self) -> None:
        """As published, it knows nothing of time."""

    def _question(self, here: Observation) -> Ask | None:
        network, self._has_asked = self._network, True
        view = int(network.question_scores(self._state, self._scene, self._encoded).argmax())
        chosen = self._scene.questions[:, view]
        self._asked = self._encoded[chosen]
        gate = network.gate_logits(self._state, self._asked)
        self.reasons.weta = round(float(gate.softmax(-1)[0, 1]), 3)
        if not network.asks(gate, torch.tensor(self._rng.gumbel(size=2))):
            return None
        text = spoken(network.design.questions[int(chosen)])
        return Ask(
            Question("direction", text, here.pose, float(VIEW_HEADINGS[view])), self_answer=True
        )

    def _neighbours(self, here: Observation) -> list[int]:
        """In each of the 12 headings, the farthest node within a stride in a straight line."""
        chart, ways = self._chart, list[int]()
        lengths, spans = chart.routes_from(here.pose.point).lengths, chart.points - here.pose.point
        apart = length_of(spans)
        fits = (apart > _SHORTEST) & (apart <= STRIDE) & (lengths < 1.15 * apart + 0.15)
        for point in self._failed:
            fits &= length_of(chart.points - point) > _APART
        fresh = fits.copy()  # As in training, it goes back only if there is no other way.
        for earlier in self._seen[:-1]:
            fresh &= length_of(chart.points - earlier.pose.point) > _APART
        fits = fresh if fresh.any() else fits
        for heading in VIEW_HEADINGS[:12] + here.pose.yaw:
            ahead = fits & (spans @ direction(heading) > apart * math.cos(math.radians(15)))
            if ahead.any():
                ways.append(
                    node := int((ahead * (apart + np.minimum(chart.clearance, 0.3))).argmax())
                )
                fits &= length_of(chart.points - chart.points[node]) > _APART
        return ways
