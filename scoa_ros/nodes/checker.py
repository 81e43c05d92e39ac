"""The checker node: says what a live robot lacks for a search. It sends no goal."""

import math
import os
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from lifecycle_msgs.srv import GetState
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionClient

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.pose import Pose
from scoa_ros.messages import spatial
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import Json, ScoaNode
from scoa_ros.nodes.cameras import Cameras
from scoa_ros.nodes.cancelling import NAVIGATE, SPIN
from scoa_ros.nodes.feeds import Feed
from scoa_ros.nodes.panorama import detector_for
from scoa_ros.nodes.waiting import poll
from scoa_ros.nodes.wire import NavigateToPose, Spin
from scoa_ros.perception.observing import observe
from scoa_ros.perception.turning import turn_steps
from scoa_ros.speech.microphone import Microphone
from scoa_ros.speech.voice import play, synthesise

SLOWEST_PANORAMA, LEAST_MEMORY = 10.0, 3e9
"""Seconds and bytes."""
_LOWEST_RATE, _LARGEST_SKEW = 1.5, 1.0
_SERVERS = "bt_navigator", "planner_server", "controller_server", "behavior_server"


class CheckerNode(ScoaNode):
    def __init__(self, given: Mapping[str, Any], seconds: float) -> None:
        """`given` are the launch's parameters. It listens for so many `seconds`."""
        super().__init__("scoa_checker")
        of = partial(parameters.of_node, given=given, source="The command")
        self._seeing, self._map = of(parameters.Panorama), of(parameters.Map)
        self._speech = of(parameters.Speech)
        self._cameras = Cameras(self, self._seeing)
        self._costmap = Feed(self, "costmap_topic", self._map.costmap_topic, OccupancyGrid)
        self._actions = {
            name: ActionClient(self, kind, name)
            for name, kind in ((NAVIGATE, NavigateToPose), (SPIN, Spin))
        }
        self._states = {n: self.create_client(GetState, f"{n}/get_state") for n in _SERVERS}
        self._frames: list[Frame] = []
        self.result: Json | None = None
        self.in_background(lambda: self._check(seconds))

    def _check(self, seconds: float) -> None:
        cameras = self._cameras
        poll(lambda: self._costmap.count and not cameras.problems(), seconds)
        feeds = [cameras.odometry, cameras.lidar, self._costmap]
        feeds += [f for c in cameras.each for f in (c.image, c.info, c.depth) if f]
        before = {feed: feed.count for feed in feeds}
        time.sleep(seconds)
        rates = {feed: (feed.count - before[feed]) / seconds for feed in feeds}
        topics = {
            feed.topic: {"type": feed.kind, "count": feed.count, "hertz": round(rates[feed], 1)}
            for feed in feeds
        }
        problems = [*self._sensors(rates), *self._clocks(), *self._maps(), *self._nav2()]
        problems += self._audio()
        taken = self._panorama_seconds()
        problems += self._computer(taken)
        self.result = {"topics": topics, "panorama_s": taken, "problems": problems}
        self.stopping.set()

    def _sensors(self, rates: dict[Feed, float]) -> Iterator[str]:
        cameras = self._cameras
        yield from (problems := cameras.problems())
        for image in (camera.image for camera in cameras.each):
            if image.count and image.best_effort and rates[image] < _LOWEST_RATE:
                yield (
                    f"Only {rates[image]:.1f} pictures a second come on {image.topic}, whose QoS "
                    "is best-effort: DDS drops most large messages. Make the driver's reliable, or "
                    f"start with image_topic:={image.topic.removesuffix('/compressed')}/compressed."
                )
        if not self._seeing.depth_topic and (problem := cameras.lidar.problem(math.inf)):
            yield f"{problem} With no scan and no depth_topic, the range of sightings is a guess."
        try:
            if not problems:
                self._frames = [shot.frame for shot in cameras.capture(cameras.senses.odom_stamp)]
        except ScoaError as error:
            yield str(error)

    def _clocks(self) -> Iterator[str]:
        """A camera's clock may be off, since frames are taken standing still. Nav2's may not."""
        senses, lidar = self._cameras.senses, self._cameras.lidar
        if self._cameras.odometry.problem(_LARGEST_SKEW):
            return
        stamps = {"this computer": time.time()} if senses.odom_stamp > 1e9 else {}
        if not lidar.problem(_LARGEST_SKEW):
            stamps[lidar.topic] = spatial.stamp_of(lidar.message)
        for name, stamp in stamps.items():
            if abs(skew := stamp - senses.odom_stamp) > 2 * _LARGEST_SKEW:
                yield (
                    f"The clock of {name} is {skew:+.1f} s from the odometry's. Synchronise the "
                    "computers with chrony; in a simulation, give every node use_sim_time:=true."
                )

    def _maps(self) -> Iterator[str]:
        senses, costmap = self._cameras.senses, self._costmap
        if problem := costmap.problem(math.inf):
            yield problem
            return
        if not poll(lambda: costmap.count > 1, 5):
            yield f"{costmap.topic} came only once. Give it always_send_full_costmap: true in Nav2."
        try:
            grid = spatial.grid(message := costmap.message)
            if self._cameras.odometry.count:
                here = senses.pose(self._map.map_frame or spatial.frame_of(message))
                if grid.at(here.point, outside=-2) == -2:
                    yield f"The robot is off {costmap.topic}. Set its initial pose."
        except ScoaError as error:
            yield f"{error} Is the robot localised? Or give map_frame."

    def _nav2(self) -> Iterator[str]:
        for name, client in self._actions.items():
            if not client.server_is_ready():
                ending = f"/{name}/_action/status"
                topics = [t for t, _ in self.get_topic_names_and_types() if t.endswith(ending)]
                spaces = [t.removesuffix(ending) or "/" for t in topics if self.count_publishers(t)]
                fix = f"Start with namespace:={spaces[0]}." if spaces else "Start Nav2."
                yield f"Nav2 does not offer {self.resolve_topic_name(name)}. {fix}"
        for name, client in self._states.items():
            if client.service_is_ready():
                answer = client.call_async(GetState.Request())
                if (
                    poll(answer.done, 2)
                    and (state := answer.result().current_state.label) != "active"
                ):
                    yield f"Nav2's {name} is {state}. Read its log, or set the initial pose."

    def _audio(self) -> Iterator[str]:
        def be_silent() -> None:
            play(0 * synthesise("Hello"), lambda: False, lambda: None)

        for name, trial in ("speak", be_silent), ("listen", lambda: Microphone().close()):
            try:
                if getattr(self._speech, name):
                    trial()
            except ScoaError as error:
                yield f"{error} Or start with {name}:=false."

    def _panorama_seconds(self) -> float | None:
        """Of the camera's present picture, as if it were seen all round."""
        if not self._frames:
            return None
        first, detector = self._frames[0], detector_for(self._seeing)
        steps = turn_steps(first.sweep)
        turns = [Pose(0, 0, math.tau * step / steps).matrix for step in range(steps)]
        frames = [replace(first, odom_from_optical=t @ first.odom_from_optical) for t in turns]
        for _ in range(2):  # The first also loads what it needs.
            began = time.monotonic()
            observe(detector, frames, ["mug"], base=Pose(0, 0, 0), scan=None)
        return round(time.monotonic() - began, 2)

    @staticmethod
    def _computer(seconds: float | None) -> Iterator[str]:
        fix = "Run the panorama node on another, with nodes:=panorama there."
        if seconds and seconds > SLOWEST_PANORAMA:
            yield f"A panorama takes this computer {seconds:.0f} s, which is too slow. {fix}"
        if (memory := os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")) < LEAST_MEMORY:
            yield f"This computer has {memory / 1e9:.1f} GB of memory, which is too little. {fix}"
