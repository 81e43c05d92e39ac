"""The player node: a rosbag as a Nav2 robot. A spin shows another picture from the same stop of
the recording, and any goal leads to its next stop."""

import math
from itertools import repeat
from pathlib import Path

from std_srvs.srv import Trigger

from scoa_ros.bags.checking import require
from scoa_ros.bags.inspection import inspect
from scoa_ros.bags.playback import Playback
from scoa_ros.bags.reading import Bag
from scoa_ros.bags.stops import Stop
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.nodes import parameters
from scoa_ros.nodes.actions import Actions, Move
from scoa_ros.nodes.base import ScoaNode, main
from scoa_ros.nodes.sensors import Sensors
from scoa_ros.search.limits import PARTIAL_EVERY

_TICK = 0.1


class PlayerNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_player")
        settings = self.read_parameters(parameters.Player)
        if not settings.bag:
            raise ScoaError("No bag is named. Start with bag:=PATH.")
        self._bag, fov = Bag(Path(settings.bag).expanduser()), math.radians(settings.bag_fov_deg)
        topics = require(self._bag, {"image": settings.bag_image_topic}, fov)
        self._stops = Playback(self._bag, inspect(self._bag, topics, fov), PARTIAL_EVERY).stops()
        if not (first := next(self._stops, None)):
            raise ScoaError(f"No picture on {topics.image} could be placed. See `scoa check`.")
        self._seconds = 0.0
        self._arrive(first)
        self._sensors, self._actions = Sensors(self), Actions(self, self._drive, self._spin)
        self._cancel = self.create_client(Trigger, "scoa/cancel")
        self.every(_TICK, lambda: self._actions.tick(self._publish))

    def finish(self) -> None:
        self._bag.close()

    def _arrive(self, stop: Stop) -> None:
        # A spin turns left, so a part of a turn is shown from its right-hand end.
        yaws = sorted(frame.facing for frame in stop.frames)
        start = max(
            zip(yaws, [yaws[-1] - math.tau, *yaws], strict=False), key=lambda y: y[0] - y[1]
        )[0]
        self._ahead = sorted(stop.frames, key=lambda frame: (frame.facing - start) % math.tau)
        self._stop = stop
        self._show(self._ahead.pop(0))

    def _show(self, frame: Frame) -> None:
        turn = wrap(frame.facing - self._stop.frames[-1].facing)
        self._frame, self._base = frame, self._stop.base.then(Pose(0, 0, turn))

    def _spin(self, angle: float) -> Move:
        if not self._ahead:
            return None
        turns = [(frame.facing - self._frame.facing) % math.tau for frame in self._ahead]
        passed = max(sum(turn <= angle + 0.05 for turn in turns), 1)
        self._show(self._ahead[passed - 1])
        del self._ahead[:passed]
        return ()

    def _drive(self, _: Pose) -> Move:
        if stop := next(self._stops, None):
            self._arrive(stop)
            return ()
        self.get_logger().info("The recording has ended.")
        self._cancel.call_async(Trigger.Request())
        return repeat(None)

    def _publish(self, _: bool) -> None:
        self._seconds += _TICK
        self._sensors.place(self._seconds, self._stop.map_from_odom, self._base)
        if self._stop.scan:
            self._sensors.scan(self._stop.scan)
        self._sensors.grid("global_costmap/costmap", self._stop.costmap)
        mount = self._base.inverse().matrix @ self._frame.odom_from_optical
        self._sensors.picture(self._frame, mount)


def run() -> None:
    main(PlayerNode)


if __name__ == "__main__":
    run()
