"""The simulated robot as the search loop wants it, with no ROS in between."""

from collections.abc import Callable, Sequence

from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.sighting import Observation
from scoa_ros.sim.body import Body

Eyes = Callable[[Body, Sequence[str]], Observation]


class SimulatedRobot:
    def __init__(self, body: Body, eyes: Eyes) -> None:
        self._body, self._eyes = body, eyes

    def begin(self) -> None:
        self._trail = [self._body.estimate]

    def look(self, target: str) -> Observation:
        return self._eyes(self._body, [target])

    def go(self, goal: Pose) -> bool:
        route = self._body.route_to(goal)
        if route is not None:
            self._trail += [self._body.estimate for _ in self._body.follow(route, goal.yaw)]
        return route is not None

    def costmap(self) -> Grid:
        return self._body.costmap()

    def trail(self) -> list[Pose]:
        return self._trail

    def seconds(self) -> float:
        return self._body.seconds
