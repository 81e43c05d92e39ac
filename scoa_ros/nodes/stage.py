"""What both simulators put on ROS: a robot's sensors, a person, and a stand-in for Nav2."""

import math
import time
from collections.abc import Callable, Iterator

from scoa_ros.dialogue.questions import Question
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.actions import Actions, Move
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode
from scoa_ros.nodes.sensors import Sensors
from scoa_ros.sim.body import Vehicle
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.optics import USUAL
from scoa_ros.sim.person import SimulatedPerson

_TICK = 0.05


class Stage:
    def __init__(
        self,
        node: ScoaNode,
        body: Vehicle,
        camera: Callable[[], Frame],
        episode: Episode | None,
        *,
        person: bool,
        shutter: float = 0.8,
    ) -> None:
        """`shutter` is the seconds, by the wall clock, between pictures under way."""
        self._node, self._body, self._camera, self._episode = node, body, camera, episode
        self.sensors, self._shutter = Sensors(node), shutter
        self._seen_from: Pose | None = None
        self._shown = -math.inf
        self._truth = node.json_publisher("scoa/truth", LATCHED)
        if episode and person:
            answerer, reply = SimulatedPerson(episode, body), node.json_publisher("scoa/reply")

            def answer(asked: Json) -> None:
                question = Question.from_json(asked)
                if question.kind != "room" or question.about:  # They are not the guide's visitor.
                    reply({"id": asked["id"], "reply": answerer.ask(question).value})

            node.on_json("scoa/spoken", answer)

    def show(self, *, moving: bool) -> None:
        """Publishes the picture, and the truth for whoever scores the search."""
        body = self._body
        if moving and time.monotonic() - self._shown < self._shutter:
            return
        if self._seen_from != body.pose:
            self._frame, self._seen_from = self._camera(), body.pose
            truth: Json = {"pose": body.pose, "collisions": body.collisions}
            if self._episode:
                truth["success"] = bool(self._episode.succeeds_at(body.pose.point)[0])
            self._truth(truth)
        self.sensors.picture(self._frame, USUAL.base_from_optical)
        self._shown = time.monotonic()

    def stand_in_for_nav2(self, pace: float) -> None:
        """With no `pace` the clock jumps ahead by what each move would take."""
        body, busy_until, mapped = self._body, 0.0, -math.inf

        def drive(goal: Pose) -> Move:
            route = body.route_to(goal)
            return None if route is None else body.follow(route, goal.yaw)

        def spin(angle: float) -> Iterator[None]:
            body.turn(angle)
            yield

        def publish(moving: bool) -> None:
            nonlocal mapped
            self.sensors.place(body.seconds, body.map_from_odom, body.odometry)
            self.sensors.scan(body.scan())
            if time.monotonic() - mapped > 0.5 or not (moving or self._seen_from == body.pose):
                self.sensors.grid("global_costmap/costmap", body.costmap())
                mapped = time.monotonic()
            self.show(moving=moving)

        def tick() -> None:
            nonlocal busy_until
            free = time.monotonic() >= busy_until
            body.seconds += _TICK if free else _TICK / 50
            before = body.seconds
            actions.tick(publish, advance=free)
            if pace and free:
                busy_until = time.monotonic() + (body.seconds - before) / pace

        actions = Actions(self._node, drive, spin)
        self._node.every(_TICK, tick)
