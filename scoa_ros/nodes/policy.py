"""The policy node: runs one search at a time, and is the only node that moves the robot."""

import threading
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from std_msgs.msg import String
from std_srvs.srv import Trigger
from threadpoolctl import threadpool_limits
from visualization_msgs.msg import MarkerArray

from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.files import writable
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.guiding import Guide
from scoa_ros.nodes.markers import markers, route_markers
from scoa_ros.nodes.nav2 import Nav2
from scoa_ros.nodes.person import TopicPerson
from scoa_ros.nodes.robot import Nav2Robot
from scoa_ros.nodes.waiting import Waiter, poll
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.report import folder
from scoa_ros.search.agents import agents
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome, Run
from scoa_ros.search.story import Narrator

_Job = tuple[str | None, Callable[[], Json]]
"""A target, and the work that gives the status to end with."""


class PolicyNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_policy")
        self._settings = settings = self.read_parameters(parameters.Policy)
        if settings.policy == "robot":
            torch.set_num_threads(1)
            threadpool_limits(1)
        weights, models = (
            Path(name) if name else None for name in (settings.checkpoint, settings.models)
        )
        self._agent_for = agents(
            settings.policy, weights, models, settings.radius, settings.earshot
        )
        self._out = writable(Path(settings.out))
        memory = Path(settings.memory).expanduser()
        self._houses = None if settings.memory in ("", "none") else writable(self._out / memory)

        self._waiter, self._lock = Waiter(), threading.RLock()
        self._next: _Job | None = None
        self._status: Json = {"state": "idle", "search": None, "target": None, "events": []}
        self._publish = self.json_publisher("scoa/status", LATCHED)
        self._nav2 = Nav2(self, self._waiter, self._announce)
        self._robot = Nav2Robot(self, settings, self._waiter, self._nav2, self._tell)
        self._person = TopicPerson(self, self._waiter, self._tell)
        self._guide = Guide(settings, self._robot, self._person, self._tell)
        # Not latched, so that a restart never picks an old target up.
        self.create_subscription(String, "scoa/target", self._take_target, 1)
        self.create_subscription(String, "scoa/guide", self._take_request, 1)
        self.create_service(Trigger, "scoa/cancel", self._take_cancel)
        self._markers = self.create_publisher(MarkerArray, "scoa/markers", LATCHED)
        self.every(0.25, self._announce)
        self.diagnose(self._health)
        self._worker = self.in_background(self._work)

    def is_idle(self) -> bool:
        return self._status["state"] == "idle" and not self._next

    def finish(self) -> None:
        self._cancel("I am being shut down.")
        self._worker.join(4)

    def _take_target(self, message: String) -> None:
        try:
            target = clean_name(message.data)
        except ScoaError as error:
            self.get_logger().error(f"Ignored a target. {error}")
            return
        self._cancel("I was given a new target.", then=(target, partial(self._search, target)))

    def _take_request(self, message: String) -> None:
        self._cancel("I was asked the way.", then=(None, partial(self._show_the_way, message.data)))

    def _take_cancel(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = self._status["state"] == "searching" or bool(self._next)
        response.message = "Cancelled." if response.success else "No search is running."
        self._cancel("The search was cancelled.")
        return response

    def _cancel(self, why: str, *, then: _Job | None = None) -> None:
        with self._lock:
            self._waiter.cancelled, self._next = why, then

    def _work(self) -> None:
        while not self.stopping.is_set():
            poll(lambda: self._next or self.stopping.wait(0.05), 60)
            with self._lock:
                if not self._next:
                    continue
                (target, work), self._next, self._waiter.cancelled = self._next, None, ""
                identity = uuid.uuid4().hex[:12]
                self._status = {"state": "searching", "search": identity, "target": target}
                self._status["events"] = []
            ending = work()
            with self._lock:
                self._status |= {"state": "idle", **ending}
            self._announce()

    def _show_the_way(self, words: str) -> Json:
        record = self._guide.serve(words, self._houses, self._out)
        self._tell(record["reason"])
        if not self._robot.problem():
            self._markers.publish(route_markers(record["route"], self._robot.frame))
        return {"record": record, "report": record.get("map")}

    def _search(self, target: str) -> Json:
        settings = self._settings
        self._tell(f"Looking for the {target}.")
        agent, narrator = self._agent_for(target), Narrator(self._tell)

        def watch(run: Run) -> None:
            narrator(run)
            self._markers.publish(markers(run, self._robot.frame))

        run = search(
            agent,
            self._robot,
            self._person,
            time_limit=settings.time_limit,
            max_failed_goals=settings.max_failed_goals,
            houses=self._houses,
            watch=watch,
        )
        narrator(run)
        self._tell(run.reason)
        flat = run.outcome is Outcome.FAILED and self._robot.battery_is_low
        if flat or run.outcome is Outcome.NOT_FOUND:
            try:
                self._robot.go_back()
            except (CancelledError, ScoaError) as cause:
                self._tell(str(cause))
            run.path = self._robot.trail()
        ending: Json = {"record": run.to_json(), "report": None}
        try:
            ending["report"] = str(folder.write(run, self._out))
        except ScoaError as error:
            self._tell(str(error))
        return ending

    def _health(self) -> tuple[str, Json]:
        return self._robot.problem(), {key: self._status[key] for key in ("state", "target")}

    def _tell(self, event: str) -> None:
        self.get_logger().info(event)
        with self._lock:
            self._status["events"].append(event)
        self._announce()

    def _announce(self) -> None:
        with self._lock:
            now = {"goal": self._nav2.goal, "question": self._person.open}
            self._publish(self._status | now | {"earshot": self._settings.earshot})


def run() -> None:
    main(PolicyNode)


if __name__ == "__main__":
    run()
