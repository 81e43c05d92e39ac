"""The recorder node: writes each search as a rosbag that `scoa replay` can repeat exactly.

Of the camera it keeps only the pictures that went into a panorama.
"""

import json
import threading
from collections import deque
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan
from std_msgs.msg import String

from scoa_ros.bags.writing import BagWriter
from scoa_ros.files import writable
from scoa_ros.messages.spatial import stamp_of
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.feeds import Feed, odometry_from, on_transforms, type_name
from scoa_ros.nodes.wire import TFMessage

_Message = tuple[str, type, float, bytes]
_OURS = "views", "glance", "question", "reply"
_OF_STATUS = "state", "target", "goal", "earshot"
_RUN_UP = 200
"""Messages from just before a search, which may be known of a moment late."""


class RecorderNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_recorder")
        self._settings = settings = self.read_parameters(parameters.Recorder)
        self._announce = self.json_publisher("scoa/recording", LATCHED)
        if not settings.record:
            return
        self._out, self._lock = writable(Path(settings.out)), threading.RLock()
        self._bag: BagWriter | None = None
        self._recent: deque[_Message] = deque(maxlen=_RUN_UP)
        self._lasting: dict[object, _Message] = {}
        self._now, self._search, self._goal = 0.0, None, None

        # Messages that wait together are taken in this order, which is that of their causes.
        for topic, name, kind in (
            ("scoa/used/info", "/camera/camera_info", CameraInfo),
            ("scoa/used/depth", "/camera/depth", Image),
            ("scoa/used/frame", "/camera/image", Image),
            ("scoa/used/frame/compressed", "/camera/image/compressed", CompressedImage),
            *((f"scoa/{word}", f"/scoa/{word}", String) for word in _OURS),
        ):
            self.create_subscription(kind, topic, self._keeper(name, kind), 10, raw=True)
        self.on_json("scoa/status", self._take_status, LATCHED)
        odometry = Feed(self, "odom_topic", settings.odom_topic, Odometry, take=self._take_odometry)
        moving, fixed = self._keeper("/tf", TFMessage), self._keeper("/tf_static", TFMessage)
        on_transforms(self, odometry, moving, fixed, raw=True)
        for topic, name, kind in (
            (settings.scan_topic, "/scan", LaserScan),
            (settings.costmap_topic, "/global_costmap/costmap", OccupancyGrid),
        ):
            Feed(self, "", topic, kind, take=self._keeper(name, kind))

    def finish(self) -> None:
        if self._settings.record:
            self._close()

    def _take_odometry(self, raw: bytes) -> None:
        self._now = stamp_of(message := odometry_from(raw, self._settings))
        self._keeper("/odom", Odometry)(serialize_message(message))

    def _take_status(self, status: Json) -> None:
        search = status["search"] if status["state"] == "searching" else None
        if search != self._search:
            self._search = search
            self._close()
            if search:
                self._open(self._out / f"bag-{datetime.now():%Y-%m-%dT%H%M%S}-{search[:4]}")
        if status["goal"] != self._goal:
            self._goal, brief = status["goal"], {k: status[k] for k in _OF_STATUS}
            self._keeper("/scoa/status", String)(serialize_message(String(data=json.dumps(brief))))

    def _keeper(self, topic: str, kind: type) -> Callable[[bytes], None]:
        def keep(raw: bytes) -> None:
            message = topic, kind, self._now, raw
            if topic == "/tf_static":
                links = deserialize_message(raw, kind).transforms
                self._lasting[tuple(link.child_frame_id for link in links)] = message
            elif kind is OccupancyGrid:
                self._lasting[topic] = message
            elif not self._bag and kind is not String:
                self._recent.append(message)
            self._write(message)

        return keep

    def _open(self, path: Path) -> None:
        with self._lock:
            if self.stopping.is_set():
                return
            self._bag, recent = BagWriter(path), [*self._recent]
            start = recent[0][2] if recent else self._now
            for topic, kind, _, raw in self._lasting.values():
                self._write((topic, kind, start, raw))
            for message in recent:
                self._write(message)
            self._recent.clear()
        self._announce({"bag": str(path)})

    def _write(self, message: _Message) -> None:
        with self._lock:
            try:
                if self._bag:
                    self._bag.write(message[0], type_name(message[1]), *message[2:])
            except OSError as error:
                self._bag = None
                self.get_logger().error(f"The recording stops here: {error.strerror}.")

    def _close(self) -> None:
        with self._lock:
            if self._bag:
                self._bag.close()
                self._bag = None


def run() -> None:
    main(RecorderNode)


if __name__ == "__main__":
    run()
