"""The simulator node: a robot in a generated house, with the topics and actions of a Nav2 robot.

Its clock jumps ahead by what each move would take, so a search runs as fast as the computer allows.
"""

import math
import time
from collections.abc import Iterator

from scoa_ros.dialogue.questions import Question
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes import parameters
from scoa_ros.nodes.actions import Actions, Move
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.sensors import Sensors
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.eyes import photograph
from scoa_ros.sim.person import SimulatedPerson
from scoa_ros.sim.renderer import Renderer

_TICK, _SLOW_TICK = 0.05, 0.5
"""Seconds by the wall clock. Costmaps, and pictures under way, come at the slow one."""


class SimulatorNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_simulator")
        settings = self.read_parameters(parameters.Simulator)
        hidden = settings.hidden and clean_name(settings.hidden)
        self._episode = Episode.generate(settings.house, hidden)
        self._body, self._renderer = self._episode.body(), Renderer(self._episode.house)
        self._person = SimulatedPerson(self._episode, self._body)
        self._pace, self._busy_until, self._slow_tick = settings.pace, 0.0, -math.inf
        self._seen_from: Pose | None = None
        self._sensors, self._actions = Sensors(self), Actions(self, self._drive, self._spin)
        self._truth = self.json_publisher("scoa/truth", LATCHED)
        self._reply = self.json_publisher("scoa/reply")
        if settings.person:
            self.on_json("scoa/spoken", self._answer)
        self.every(_TICK, self._tick)

    def _answer(self, asked: Json) -> None:
        self._reply({"id": asked["id"], "reply": self._person.ask(Question.from_json(asked)).value})

    def _drive(self, goal: Pose) -> Move:
        route = self._body.route_to(goal)
        return None if route is None else self._body.follow(route, goal.yaw)

    def _spin(self, angle: float) -> Iterator[None]:
        self._body.turn(angle)
        yield

    def _tick(self) -> None:
        free = time.monotonic() >= self._busy_until
        self._body.seconds += _TICK if free else _TICK / 50
        before = self._body.seconds
        self._actions.tick(self._publish, advance=free)
        if self._pace and free:
            self._busy_until = time.monotonic() + (self._body.seconds - before) / self._pace

    def _publish(self, moving: bool) -> None:
        body, sensors = self._body, self._sensors
        sensors.place(body.seconds, body.map_from_odom, body.odometry)
        sensors.scan(body.scan())
        due, moved = time.monotonic() - self._slow_tick > _SLOW_TICK, self._seen_from != body.pose
        if moving and not due:
            return
        if due or moved:
            sensors.costmap(body.costmap())
            success = bool(self._episode.succeeds_at(body.pose.point)[0])
            self._truth({"pose": body.pose, "success": success})
        if moved:
            self._frame, self._seen_from = photograph(body, self._renderer), body.pose
        sensors.picture(self._frame)
        self._slow_tick = time.monotonic() if due else self._slow_tick


def run() -> None:
    main(SimulatorNode)


if __name__ == "__main__":
    run()
