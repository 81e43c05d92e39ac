"""The simulated robot as the search loop wants it, with no ROS in between."""

from collections.abc import Sequence
from typing import Protocol

from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.turning import Arc
from scoa_ros.search.loop import Passing
from scoa_ros.sim.body import Body


class Eyes(Protocol):
    def look(self, body: Body, labels: Sequence[str], arc: Arc) -> Observation: ...

    def recall(self, seen: Observation, label: str) -> list[Sighting]: ...


class SimulatedRobot:
    def __init__(self, body: Body, eyes: Eyes) -> None:
        self._body, self._eyes = body, eyes

    def begin(self) -> None:
        self._trail = [self._body.estimate]

    def look(self, target: str, arc: Arc) -> Observation:
        return self._eyes.look(self._body, [target], arc)

    def recall(self, seen: Observation, target: str) -> list[Sighting]:
        return self._eyes.recall(seen, target)

    def go(self, goal: Pose, passing: Passing | None = None) -> bool:
        body, last = self._body, self._body.estimate
        if (route := body.route_to(goal)) is None:
            return False
        for _ in body.follow(route, goal.yaw):
            self._trail.append(body.estimate)
            if passing and passing.is_due(body.estimate, last, goal):
                last = body.estimate
                if passing.halts(self.look(passing.target, Arc(0.0, 0.0))):
                    return False
        return True

    def costmap(self) -> Grid:
        return self._body.costmap()

    def trail(self) -> list[Pose]:
        return self._trail

    def seconds(self) -> float:
        return self._body.seconds
