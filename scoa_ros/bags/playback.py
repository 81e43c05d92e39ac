"""One pass through a bag, giving a stop wherever there is a panorama to be had."""

import json
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from scoa_ros.bags.reading import Bag
from scoa_ros.bags.rig import Rig
from scoa_ros.bags.stops import Gatherer, Shot, Stop
from scoa_ros.bags.topics import LONGEST_TURN
from scoa_ros.dialogue.replies import Reply, addressed, interpret
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.geometry.transforms import HISTORY
from scoa_ros.mapping.occupancy import Occupancy, inflated
from scoa_ros.messages import spatial
from scoa_ros.messages.spatial import frame_of, stamp_of

_PATIENCE = 3.0
"""Seconds that a picture waits for the odometry of its moment."""
_SHOT_GAP, _TRAIL_GAP = 0.06, 0.25
_ASSUMED_OPEN = 4.0
"""Metres of floor round a robot that has neither a map nor a lidar."""


class Playback:
    def __init__(self, bag: Bag, rig: Rig, spacing: float) -> None:
        """`spacing` is the metres between the partial panoramas of a plain drive."""
        self._bag, self._rig, self._senses = bag, rig, rig.senses
        self.duration = bag.duration
        self._gatherer = Gatherer(spacing)
        self.trail: list[Pose] = []
        """Where the robot has been so far, in the map."""
        self.earshot = math.inf
        """That the recorded robot expected."""
        self._scans: deque[tuple[float, Scan]] = deque(maxlen=400)
        self._grids: deque[Any] = deque(maxlen=8)
        self._depths: deque[Any] = deque(maxlen=LONGEST_TURN)
        self._occupancy: Occupancy | None = None
        self._followed = self._mapped = -math.inf

    def stops(self, progress: Callable[[float], None] = lambda seconds: None) -> Iterator[Stop]:
        """A search that our nodes recorded stops where they did."""
        if not self._rig.topics.marked:
            yield from self._by_motion(progress)
            return
        try:
            yield from self._as_recorded(progress)
        except (ValueError, KeyError, TypeError) as error:
            raise ScoaError(
                f"The bag's scoa/ topics are not as our nodes write them ({error!r}). "
                "Leave them out."
            ) from error

    def _by_motion(self, progress: Callable[[float], None]) -> Iterator[Stop]:
        waiting: deque[tuple[float, float, Any]] = deque()
        senses, last = self._senses, -math.inf
        for topic, received, message in self._messages(progress):
            is_picture = topic == self._rig.topics.image and math.isfinite(senses.odom_stamp)
            if (
                is_picture
                and abs((taken := self._rig.taken(message, received)) - last) >= _SHOT_GAP
            ):
                waiting.append((last := taken, received, message))
            while waiting:
                taken, since, image = waiting[0]
                known = senses.transforms.newest(senses.odom_frame, senses.base_frame)
                if known < taken and received - since < _PATIENCE:
                    break
                waiting.popleft()
                # A picture with no odometry near its moment has no bearing.
                if -0.2 < known - taken < HISTORY:
                    yield from self._stop(self._gatherer.add(self._shot(image, taken)))
        yield from self._stop(self._gatherer.finish())

    def _as_recorded(self, progress: Callable[[float], None]) -> Iterator[Stop]:
        """A stop is given once the next begins, when its replies and its goal are known."""
        ours, stop, asked = self._rig.topics.ours, None, None
        pictures, glances = deque[Any](maxlen=LONGEST_TURN), list[Stop]()
        for topic, _, message in self._messages(progress):
            if topic == self._rig.topics.image:
                pictures.append(message)
            elif topic == ours["views"]:
                yield from filter(None, [stop])
                stop = self._recorded_stop(json.loads(message.data), list(pictures))
                if stop:
                    stop.glances, glances = glances, []
                pictures.clear()
            elif topic == ours.get("glance") and (glance := json.loads(message.data))["turn"]:
                glances += filter(None, [self._recorded_stop(glance, list(pictures))])
            elif stop and topic == ours.get("question"):
                asked = json.loads(message.data)
            elif stop and asked and topic == ours.get("reply"):
                identity, words = addressed(message.data, asked["id"])
                if identity == asked["id"] and (reply := interpret(words)) is not Reply.NONE:
                    stop.replies.append((asked["text"], reply))
                    asked = None
            elif topic == ours.get("status"):
                status = json.loads(message.data)
                self.earshot = float(status.get("earshot", math.inf))
                if stop and (goal := (status["goal"] or {}).get("pose")):
                    stop.goal = Pose(*goal)
        yield from filter(None, [stop])

    def _messages(self, progress: Callable[[float], None]) -> Iterator[tuple[str, float, Any]]:
        rig, topics = self._rig, self._rig.topics
        sensors = (
            topics.image,
            topics.camera_info,
            topics.depth,
            topics.odom,
            topics.scan,
            topics.map,
        )
        ours = topics.ours.values() if topics.marked else ()
        for topic, received, message in self._bag.messages(*sensors, *topics.tf, *ours):
            rig.hear(topic, received, message)
            if math.isfinite(self._senses.odom_stamp):
                if topic == topics.scan:
                    self._take_scan(message)
                elif topic == topics.odom or not topics.odom:
                    progress(received - self._bag.start)
                    self._follow()
            if topic == topics.map:
                self._grids.append(message)
            elif topic == topics.depth:
                self._depths.append(message)
            yield topic, received, message

    def _follow(self) -> None:
        if not self.trail or abs(self._senses.odom_stamp - self._followed) > _TRAIL_GAP:
            self._followed, here = self._senses.odom_stamp, self.pose()
            if not self.trail or self.trail[-1].distance_to(here.point) > 0.2:
                self.trail.append(here)

    def pose(self) -> Pose:
        return self._senses.pose(self._rig.map_frame, self._senses.odom_stamp)

    def _take_scan(self, message: Any) -> None:
        senses, stamp = self._senses, stamp_of(message)
        self._rig.mount(frame_of(message), camera=False)
        stamp = stamp if abs(stamp - senses.odom_stamp) < 1 else senses.odom_stamp
        self._scans.append((stamp, scan := senses.scan(message, stamp)))
        if not self._grids and abs(stamp - self._mapped) > _TRAIL_GAP:
            self._mapped = stamp
            in_map = replace(scan, pose=senses.odom_in(self._rig.map_frame, stamp).then(scan.pose))
            self._floor(in_map.pose).add(in_map)

    def _floor(self, here: Pose) -> Occupancy:
        self._occupancy = self._occupancy or Occupancy(here.point)
        return self._occupancy

    def _costmap(self, here: Pose, stamp: float = math.inf) -> Grid:
        if self._grids:
            earlier = [grid for grid in self._grids if stamp_of(grid) <= stamp]
            grid = spatial.grid((earlier or self._grids)[-1])
            return grid if "costmap" in self._rig.topics.map else inflated(grid)
        floor = self._floor(here)
        floor.assume_open(here.point, 0.4 if self._scans else _ASSUMED_OPEN)
        return floor.costmap()

    def _depth_for(self, image: Any) -> Any:
        own = [depth for depth in self._depths if frame_of(depth) == frame_of(image)]
        return min(
            own or self._depths, key=lambda d: abs(stamp_of(d) - stamp_of(image)), default=None
        )

    def _shot(self, image: Any, taken: float) -> Shot:
        senses, rig = self._senses, self._rig
        rig.mount(senses.camera_frame(image, rig.info), camera=True)
        base = senses.pose(stamp=taken)
        blur = abs(wrap(base.yaw - senses.pose(stamp=taken - 0.1).yaw)) / 0.1
        frame = rig.frame(image, taken, self._depth_for(image))
        scan = self._scans[-1][1] if self._scans else None
        return Shot(frame, base, scan, senses.odom_in(rig.map_frame, taken), blur, len(self.trail))

    def _stop(self, shots: list[Shot]) -> Iterator[Stop]:
        frames = []
        for shot in shots:
            try:
                frames.append(shot.frame())
            except ScoaError as error:
                self._rig.note(f"Some pictures were left out. {error}")
        if frames:
            last = shots[-1]
            costmap = self._costmap(last.map_from_odom.then(last.base))
            yield Stop(frames, last.base, last.scan, last.map_from_odom, costmap, last.passed)

    def _recorded_stop(self, views: dict[str, Any], pictures: list[Any]) -> Stop | None:
        rig, turn = self._rig, views["turn"]
        rig.fov, rig.rectified = rig.fov or turn["fov"], turn["rectified"]
        frames = []
        for own_stamp, taken in turn["frames"]:
            if fitting := [n for n, image in enumerate(pictures) if stamp_of(image) == own_stamp]:
                image = pictures.pop(fitting[0])
                frames.append(rig.frame(image, taken, self._depth_for(image))())
        if not frames:
            return None
        base = self._senses.pose(stamp=turn["ended"])
        scanned = turn.get("scanned", turn["ended"])
        scanned = scanned if abs(scanned - turn["ended"]) < _PATIENCE else turn["ended"]
        scan = min(self._scans, key=lambda pair: abs(pair[0] - scanned), default=(0, None))[1]
        map_from_odom = self._senses.odom_in(rig.map_frame, turn["published"])
        costmap = self._costmap(map_from_odom.then(base), turn["published"])
        return Stop(frames, base, scan, map_from_odom, costmap, len(self.trail))
