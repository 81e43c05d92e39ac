"""A first look through a bag: how the robot's frames are joined, and how its clocks relate."""

import math
from array import array
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.bags.reading import Bag
from scoa_ros.bags.rig import Rig
from scoa_ros.bags.topics import Topics
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import wrap
from scoa_ros.geometry.transforms import HISTORY
from scoa_ros.messages.senses import Senses
from scoa_ros.messages.spatial import frame_of, stamp_of
from scoa_ros.perception import timing

_PAIRS = 240
"""Of frames taken in turns: enough to tell the clock's offset."""
_PAIR_GAP, _TURN_LINGERS = 0.09, 1.5
"""Seconds."""


def inspect(bag: Bag, topics: Topics, fov: float) -> Rig:
    """A rig that is ready to hear the bag from its start."""
    # A recorded search names its pictures only when the turn is over.
    history = 120.0 if topics.marked else HISTORY
    trial, rig = (Rig(topics, fov, "rect" in topics.image, Senses(history)) for _ in range(2))
    trial.info = rig.info = bag.first(topics.camera_info)
    for _, _, message in bag.messages(*topics.tf_static):
        for senses in trial.senses, rig.senses:
            senses.hear_static(message)
    clocks = _look_through(bag, trial, rig)
    rig.senses.odom_frame, rig.senses.base_frame = trial.senses.odom_frame, trial.senses.base_frame
    grid, odom = bag.first(topics.map), rig.senses.odom_frame
    candidates = [frame_of(grid) if grid else "map", "map", odom]
    rig.map_frame = next(name for name in candidates if rig.senses.transforms.joins(name, odom))
    if grid and rig.map_frame != candidates[0]:
        rig.note(f"No transform joins {topics.map} to the robot, so it is not used.")
        topics.map = ""
    if clocks.stamps and not topics.marked:
        clocks.correct(rig)
    return rig


def _look_through(bag: Bag, trial: Rig, rig: Rig) -> "_Clocks":
    """`trial` hears the bag, and `rig` only the first value of each transform."""
    topics, clocks, known = trial.topics, _Clocks(trial), set[str]()
    for topic, received, message in bag.messages(topics.odom, topics.image, *topics.tf):
        trial.hear(topic, received, message)
        if (
            topic in topics.tf
            and (children := {t.child_frame_id for t in message.transforms}) - known
        ):
            known |= children
            rig.senses.hear_transforms(message)
        if topic == topics.image:
            clocks.see(message, received)
        else:
            clocks.track(received)
        if len(clocks.pairs) >= _PAIRS or (topics.marked and clocks.stamps):
            break
    return clocks


class _Clocks:
    """Evidence on how the camera's clock relates to the odometry's."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._times, self._yaws = array("d"), array("d")
        self.stamps: list[tuple[float, float]] = []
        """A picture's own, and its time of receipt by the odometry's clock."""
        self.pairs: list[tuple[float, ...]] = []
        """The same of two pictures in a row, and the turn that they show."""
        self._still_yaw, self._turned, self._seen = 0.0, -math.inf, -math.inf
        self._last: tuple[tuple[float, float], Callable[[], Floats | None]] | None = None

    def track(self, received: float) -> None:
        senses = self._rig.senses
        if senses.odom_stamp > (self._times[-1] + 0.01 if self._times else -math.inf):
            self._times.append(senses.odom_stamp)
            self._yaws.append(yaw := senses.pose(stamp=senses.odom_stamp).yaw)
            if len(self._yaws) == 1:
                self._still_yaw = yaw
            elif abs(wrap(yaw - self._still_yaw)) > 0.03:
                self._still_yaw, self._turned = yaw, received

    def see(self, image: Any, received: float) -> None:
        if not self._times or received - self._seen < _PAIR_GAP:
            return
        stamps, strip = (
            (stamp_of(image), self._rig.now(received)),
            cache(partial(self._strip, image)),
        )
        if self._last and received - self._turned < _TURN_LINGERS:
            before, after = self._last[1](), strip()
            turn = None if before is None or after is None else timing.turn_between(before, after)
            self.pairs += [] if turn is None else [(*self._last[0], *stamps, turn)]
        self._last, self._seen = (stamps, strip), received
        if len(self.stamps) < _PAIRS * 4:
            self.stamps.append(stamps)

    def correct(self, rig: Rig) -> None:
        own, receipts = np.transpose(self.stamps)
        steady = np.ptp(np.percentile(receipts - own, [10, 90])) < 1
        rig.by_receipt = not (steady and own.any() and (len(own) == 1 or np.ptp(own)))
        if rig.by_receipt:
            rig.note("The pictures' stamps are unusable, so their times of receipt serve.")
        elif abs(delay := float(np.median(receipts - own))) > timing.LARGEST_OFFSET - 0.5:
            rig.offset = delay
        pairs = np.reshape(self.pairs, (-1, 5))[:, [1, 3, 4] if rig.by_receipt else [0, 2, 4]]
        pairs[:, :2] += rig.offset
        rig.offset += timing.clock_offset(pairs, np.array(self._times), np.array(self._yaws))
        if rig.offset:
            rig.note(f"The pictures' times are corrected by {rig.offset:+.3f} s.")

    def _strip(self, image: Any) -> Floats | None:
        rig = self._rig
        rig.mount(rig.senses.camera_frame(image, rig.info), camera=True)
        try:
            return timing.strip(rig.frame(image, math.inf)())
        except ScoaError:
            return None
