"""A Nav2 robot as the search loop wants it."""

import math
import time
from collections.abc import Callable
from functools import partial

from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import BatteryState

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.messages import spatial
from scoa_ros.messages.senses import Senses
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import ScoaNode
from scoa_ros.nodes.eyes import GLANCE_SECONDS, Eyes
from scoa_ros.nodes.feeds import Feed, feed_senses
from scoa_ros.nodes.nav2 import Nav2
from scoa_ros.nodes.waiting import Waiter
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.turning import ALL_ROUND, OVERLAP, Arc, turn_for, turn_steps
from scoa_ros.search.loop import ARRIVED, Passing

START_UP = 20.0
"""Seconds that the robot's topics are given to appear."""
RESUME_WITHIN, RESUME_NEARER = 10.0, 0.75
"""After a sensor has gone stale the search goes on only within these seconds and metres."""
_NO_PROGRESS = 45.0
"""Seconds for which a goal may leave the robot in one spot."""
_OLDEST_COSTMAP, _WAY_BACK = 30.0, 300.0
_RETRY = 0.2
"""Metres after which a glance is tried again, if a bend had blurred its frame."""
_JUMP, _TURNS = 0.5, 3
"""Metres that no turn on the spot moves the robot, and how often a turn is begun."""


class Nav2Robot:
    def __init__(
        self,
        node: ScoaNode,
        settings: parameters.Policy,
        waiter: Waiter,
        nav2: Nav2,
        tell: Callable[[str], None],
    ) -> None:
        self._settings, self._waiter, self._nav2, self._tell = settings, waiter, nav2, tell
        self._senses, self._eyes = Senses(), Eyes(node, waiter, self._recover)
        self._odometry = feed_senses(node, self._senses, settings)
        self._costmap = Feed(node, "costmap_topic", settings.costmap_topic, OccupancyGrid)
        self._battery = Feed(node, "battery_topic", settings.battery_topic, BatteryState)
        self._deadline = settings.time_limit
        self.frame = ""
        """The map's."""
        self._overshoot = 0.0
        """Of the last spin. The next is asked for that much less."""
        self._seen: list[Observation] = []
        self._trail: list[Pose] = []
        self._seconds, self._clock = 0.0, math.nan
        self._placed_stamp, self._placed_at = -math.inf, -math.inf

    def begin(self) -> None:
        """Waits until all that a search needs is there. Nothing has moved if this fails."""
        self._trail, self._seen, self._seconds, self._clock = [], [], 0.0, math.nan
        self.frame = ""
        self._eyes.forget()
        if not self._waiter.until(lambda: self._is_charging or not self.problem(), START_UP):
            raise ScoaError(self.problem() or "The robot's topics come and go. Check the network.")
        if self._is_charging:
            raise ScoaError(
                f"The robot is charging, says {self._battery.topic}. Undock it first; or if that "
                "is wrong, start with another battery_topic."
            )
        self._check_battery()
        self._nav2.begin()
        self._deadline = self._settings.time_limit
        self._trail = [self._senses.pose(self.frame)]
        self.seconds()

    def look(self, target: str, arc: Arc) -> Observation:
        self._check_battery()
        if not (self._turn(target, arc) or any(self._turn(target) for _ in range(_TURNS - 1))):
            raise ScoaError("The odometry keeps jumping while I turn. Check the base's driver.")
        self._seen.append(self._eyes.finish(target).placed(self._senses.odom_in(self.frame)))
        return self._seen[-1]

    def recall(self, seen: Observation, target: str) -> list[Sighting]:
        return self._eyes.recall(seen, target)

    def _turn(self, target: str, arc: Arc = ALL_ROUND) -> bool:
        """Takes frames over an arc. False if the odometry jumped, so that they do not fit."""
        sweep, gap, facing = self._eyes.capture(target, 0, after=self._settled())
        if gap < OVERLAP:
            return True
        senses, steps = self._senses, turn_steps(sweep, gap + sweep)
        step = (gap + sweep) / steps
        turn = turn_for(Arc(arc.middle - facing, arc.width), sweep)
        # A rig's cameras turn until they have filled the gaps between them.
        if gap + sweep > math.tau - OVERLAP and turn.frames * abs(turn.step) < math.tau - 1e-6:
            if abs(turn.lead_in) > OVERLAP / 2:
                self._move(partial(self._nav2.spin, turn.lead_in))
                self._eyes.capture(target, 0, after=self._settled())
            step, gap = turn.step, abs(turn.step) * (turn.frames - 1) - OVERLAP / 2
        side, step, turned, actual = math.copysign(1, step), abs(step), 0.0, 0.0
        for number in range(1, 3 * steps if step else 0):
            before, placed = senses.pose(), senses.odom_in(self.frame)
            # A spin that overshot has left a gap behind it.
            asked = -actual / 2 if actual > sweep else step - self._overshoot
            finished = self._move(partial(self._nav2.spin, side * asked))
            self._eyes.capture(target, number, after=self._settled())
            shifted = wrap(senses.odom_in(self.frame).yaw - placed.yaw)
            if before.distance_to(senses.pose().point) > _JUMP or abs(shifted) > _JUMP / 2:
                return False
            actual = asked + wrap(side * (senses.pose().yaw - before.yaw) - asked)
            if asked > 0:
                self._overshoot = min(max(actual - asked, -step / 4), step / 2)
            if not finished:
                self._tell("My turn was blocked, so I have seen only a part of this place.")
                break
            if (turned := turned + actual) >= gap + OVERLAP / 4 and actual <= sweep:
                break
        return True

    def go(self, goal: Pose, passing: Passing | None = None) -> bool:
        start = last = tried = self._senses.pose(self.frame)
        stairs, halted = Stairs(self._seen), False

        def notice() -> None:
            nonlocal stairs, halted, last
            if passing and (glance := self._eyes.glanced()):
                last = tried
                self._seen.append(glance[0].placed(self._senses.odom_in(self.frame, glance[1])))
                stairs, halted = Stairs(self._seen), passing.halts(self._seen[-1]) or halted

        def must_stop() -> bool:
            nonlocal tried
            notice()
            here = self._senses.pose(self.frame)
            free = not (halted or self._eyes.glancing) and here.distance_to(tried.point) > _RETRY
            if passing and free and passing.is_due(here, last, goal):
                tried = here
                self._eyes.glance(passing.target)
            if near := bool(stairs.too_near(here.point, start=start.point, slack=0.15)):
                self._tell("This way leads too near the stairs.")
            return near or halted

        def drive(give_up: Callable[[], bool]) -> bool:
            return self._nav2.drive(goal, self.frame, lambda: give_up() or must_stop())

        arrived = self._move(drive)
        self._waiter.until(lambda: notice() or not self._eyes.glancing, GLANCE_SECONDS)  # type: ignore[func-returns-value]
        self._settled()
        return arrived

    def go_back(self) -> None:
        """To where the search began, if it has left there."""
        if self._trail and self._trail[0].distance_to(self.trail()[-1].point) > ARRIVED:
            self._tell("Going back to where I began.")
            self._deadline = self.seconds() + max(self._settings.time_limit, _WAY_BACK)
            if not self.go(self._trail[0]):
                self._tell("I could not get back.")

    @property
    def _is_charging(self) -> bool:
        if not (battery := self._battery.message):
            return False
        status = battery.power_supply_status
        # A Create 3 gives no status. A battery that is full says so for a while off its dock.
        unclear = BatteryState.POWER_SUPPLY_STATUS_UNKNOWN, BatteryState.POWER_SUPPLY_STATUS_FULL
        return bool(
            status == BatteryState.POWER_SUPPLY_STATUS_CHARGING
            or (status in unclear and battery.current > 0)
        )

    @property
    def battery_is_low(self) -> bool:
        # Drivers give a fraction or a percentage, and 0 or NaN for a charge that they cannot tell.
        charge = battery.percentage if (battery := self._battery.message) else 0
        return bool(0 < (charge / 100 if charge > 1.01 else charge) < self._settings.low_battery)

    def _check_battery(self) -> None:
        if self.battery_is_low:
            raise ScoaError("My battery is low. Charge it.")

    def keep_from_stairs_in(self, earlier: list[Observation]) -> None:
        self._seen += earlier

    def awaited_costmap(self) -> Grid:
        self._waiter.until(lambda: not self._costmap.problem(_OLDEST_COSTMAP), START_UP)
        return self.costmap()

    def costmap(self) -> Grid:
        if problem := self._costmap.problem(_OLDEST_COSTMAP):
            raise ScoaError(f"{problem} The global costmap needs always_send_full_costmap: true.")
        return spatial.grid(self._costmap.message)

    def trail(self) -> list[Pose]:
        return [*self._trail, self._senses.pose(self.frame)] if self._trail else []

    def seconds(self) -> float:
        """By the odometry's stamps, so that a slow simulation gets its full time. A clock that is
        set back, or years ahead, has taken no time."""
        now = self._senses.odom_stamp
        self._seconds += now - self._clock if 0 < now - self._clock < 3600 else 0
        self._clock = now
        return self._seconds

    def problem(self) -> str:
        """What keeps it from moving now, if anything does."""
        patience, senses = self._settings.stale_after, self._senses
        if problem := self._odometry.problem(patience) or self._costmap.problem(math.inf):
            return problem
        if problem := self._eyes.problem(patience):
            return problem
        self.frame = (
            self.frame or self._settings.map_frame or spatial.frame_of(self._costmap.message)
        )
        try:
            stamp = senses.transforms.newest(self.frame, senses.base_frame)
        except ScoaError as error:
            return f"{error} Is the robot localised?"
        if stamp != self._placed_stamp:
            self._placed_stamp, self._placed_at = stamp, time.monotonic()
        # AMCL and SLAM publish slowly when they are busy.
        if time.monotonic() - self._placed_at > 2 * patience:
            return f"The transform from {self.frame} to {senses.base_frame} has gone stale."
        return ""

    def _settled(self) -> float:
        """Waits for a pose from after the last move, and gives its stamp."""
        self._recover()
        now, senses = time.monotonic(), self._senses
        self._waiter.until(lambda: self._odometry.arrived > now, self._settings.stale_after)
        stamp = senses.odom_stamp
        self._waiter.until(
            lambda: senses.transforms.newest(self.frame, senses.base_frame) >= stamp, 0.3
        )
        return stamp

    def _move(self, send: Callable[[Callable[[], bool]], bool]) -> bool:
        """Sends a goal, and sends it again if it was stopped for a short gap in the sensors."""
        problem, moved_at = "", self.seconds()

        def give_up() -> bool:
            nonlocal problem, moved_at
            if problem := problem or self.problem():
                return True
            if self._trail[-1].distance_to((here := self._senses.pose(self.frame)).point) > 0.2:
                self._trail.append(here)
                moved_at = self.seconds()
            now = self.seconds()
            return now - moved_at > _NO_PROGRESS or now > self._deadline

        while not send(give_up):
            if not problem:
                return False
            self._recover(problem)
            problem, moved_at = "", self.seconds()
        return True

    def _recover(self, problem: str = "") -> None:
        if not (problem := problem or self.problem()):
            return
        if not self._trail:  # It has not set off, and may not even know where it is.
            raise ScoaError(problem)
        self._tell(f"I have stopped. {problem}")
        stopped = self._senses.pose(self.frame)
        if not self._waiter.until(lambda: not self.problem(), RESUME_WITHIN):
            raise ScoaError(self.problem() or problem)
        if stopped.distance_to(self._senses.pose(self.frame).point) > RESUME_NEARER:
            raise ScoaError(f"{problem} The robot was moved meanwhile. Start the search again.")
        self._tell("My sensors are back.")
