"""The simulator node: a robot in a generated house, with the topics and actions of a Nav2 robot.

Its clock jumps ahead by what each move would take, so a search runs as fast as the computer allows.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nav2_msgs.action import NavigateToPose, Spin
from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from scoa_ros.dialogue.questions import Question
from scoa_ros.messages.spatial import pose_of
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.sensors import SimulatedSensors
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.person import SimulatedPerson

_TICK = 0.05


class SimulatorNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_simulator")
        settings = self.read_parameters(parameters.Simulator)
        hidden = settings.hidden and clean_name(settings.hidden)
        self._episode = Episode.generate(settings.house, hidden)
        self._body = self._episode.body()
        self._sensors = SimulatedSensors(self, self._body)
        self._person = SimulatedPerson(self._episode, self._body)
        self._move: tuple[Any, Iterator[None], Future] | None = None
        self._pace, self._busy_until = settings.pace, 0.0
        self._truth = self.json_publisher("scoa/truth", LATCHED)
        self._reply = self.json_publisher("scoa/reply")
        if settings.person:
            self.on_json("scoa/spoken", self._answer)
        self._serve(NavigateToPose, "navigate_to_pose", self._drive)
        self._serve(Spin, "spin", self._spin)
        self.every(_TICK, self._tick)

    def _answer(self, asked: Json) -> None:
        self._reply({"id": asked["id"], "reply": self._person.ask(Question.from_json(asked)).value})

    def _serve(self, kind: Any, name: str, move: Callable[[Any], Iterable[None] | None]) -> None:
        async def execute(goal: Any) -> Any:
            self._end_move(lambda goal: goal.abort())
            if (stretches := move(goal.request)) is None:
                goal.abort()
            else:
                self._busy_until = 0.0
                self._move = goal, iter(stretches), (ended := Future(executor=self.executor))
                await ended
            return kind.Result()

        ActionServer(self, kind, name, execute, cancel_callback=lambda _: CancelResponse.ACCEPT)

    def _drive(self, request: NavigateToPose.Goal) -> Iterable[None] | None:
        goal = pose_of(request.pose.pose)
        route = self._body.route_to(goal) if request.pose.header.frame_id == "map" else None
        return None if route is None else self._body.follow(route, goal.yaw)

    def _spin(self, request: Spin.Goal) -> Iterable[None]:
        self._body.turn(request.target_yaw)
        yield

    def _tick(self) -> None:
        self._body.seconds += _TICK if time.monotonic() >= self._busy_until else 1e-3
        if not self._move:
            self._sensors.publish(moving=False)
            return
        goal, stretches, _ = self._move
        cancelled = goal.is_cancel_requested
        moving, before = not cancelled, self._body.seconds
        if moving and time.monotonic() >= self._busy_until:
            moving = next(stretches, True) is None
            if self._pace:
                self._busy_until = time.monotonic() + (self._body.seconds - before) / self._pace
        self._sensors.publish(moving=moving)
        if not moving:
            success = bool(self._episode.succeeds_at(self._body.pose.point)[0])
            self._truth({"pose": self._body.pose, "success": success})
            self._end_move(lambda goal: goal.canceled() if cancelled else goal.succeed())

    def _end_move(self, verdict: Callable[[Any], None]) -> None:
        if self._move:
            (goal, _, ended), self._move = self._move, None
            verdict(goal)
            ended.set_result(None)


def run() -> None:
    main(SimulatorNode)


if __name__ == "__main__":
    run()
