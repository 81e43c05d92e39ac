"""The panorama node: keeps the frames of a turn, and says what is in them.

The policy node turns the robot. After each step it asks on `scoa/look` for a frame to be captured,
and at the end for the turn to be finished. Requests carry an id and are repeated until answered.
"""

import math
import os
import queue
import time
from array import array
from pathlib import Path

from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan
from std_msgs.msg import Header

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Frame
from scoa_ros.messages.senses import Senses, frame
from scoa_ros.messages.spatial import frame_of, stamp_of
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import Json, ScoaNode, main
from scoa_ros.nodes.feeds import Feed, feed_senses
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import observe

_LATEST_FRAME = 3.0
"""Seconds. A stamp further behind the odometry's than this is from another clock."""
_SETTLE = 1.0
"""Seconds that a frame with no usable stamp is given to come through the camera's pipeline."""


class PanoramaNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_panorama")
        self._settings = settings = self.read_parameters(parameters.Panorama)
        self._senses = Senses()
        self._odometry = feed_senses(self, self._senses, settings.odom_topic)
        self._image = Feed(self, "image_topic", settings.image_topic, Image, CompressedImage)
        self._info = Feed(self, "camera_info_topic", settings.info_topic, CameraInfo)
        self._scan = Feed(self, "scan_topic", settings.scan_topic, LaserScan)
        self._depth = None
        if settings.depth_topic:
            self._depth = Feed(self, "depth_topic", settings.depth_topic, Image)

        threads = settings.threads or math.ceil(len(os.sched_getaffinity(0)) * 3 / 4)
        self._detector = Detector(Path(settings.models) if settings.models else None, threads)
        self._camera_frame = ""
        self._frames: list[Frame] = []
        self._stamps: list[tuple[float, float]] = []
        """Each frame's own, and when it was taken by the odometry's clock."""
        self._optics: Json = {
            "fov": math.radians(settings.fov_deg),
            "rectified": "rect" in settings.image_topic,
        }
        self._used = {
            name: self.create_publisher(kind, f"scoa/used/{name}", 10)
            for name, kind in (
                ("depth", Image),
                ("frame", Image),
                ("frame/compressed", CompressedImage),
            )
        }
        self._requests: queue.Queue[Json] = queue.Queue()
        self._panorama = self.create_publisher(CompressedImage, "scoa/panorama", 2)
        self._views = self.json_publisher("scoa/views")
        self._answer = self.json_publisher("scoa/looked")
        camera = self.json_publisher("scoa/camera")
        self.on_json(
            "scoa/look",
            lambda request: self._requests.put(
                request | {"id": request["id"], "target": str(request["target"])}
            ),
        )
        self.every(0.25, lambda: camera({"problem": self._problem()}))
        self.in_background(self._serve)

    def _problem(self) -> str:
        patience = self._settings.stale_after
        feeds = filter(None, [self._image, self._odometry, self._depth])
        problems = [feed.problem(patience) for feed in feeds]
        if not self._settings.fov_deg and (problem := self._info.problem(math.inf)):
            problems.append(f"{problem} For a camera with no calibration, give fov_deg.")
        return next(filter(None, problems), "") or self._unplaced()

    def _unplaced(self) -> str:
        """Which sensor's transform has not come. Once the camera's has, no picture is decoded."""
        senses, scan = self._senses, self._scan.message
        camera = self._camera_frame or senses.camera_frame(self._image.message, self._info.message)
        try:
            for name in [camera, *([frame_of(scan)] if scan else [])]:
                senses.transforms.newest(senses.base_frame, name)
        except ScoaError as error:
            return str(error)
        self._camera_frame = camera
        return ""

    def _serve(self) -> None:
        answer: Json = {"id": None}
        while True:
            request = self._requests.get()
            if request["id"] != answer["id"]:
                try:
                    done = (
                        self._finish(request) if request.get("finish") else self._capture(request)
                    )
                except ScoaError as error:
                    done = {"problem": str(error)}
                answer = {"id": request["id"], **done}
            self._answer(answer)
            self._detector.learn(request["target"])  # While the robot turns.

    def _capture(self, request: Json) -> Json:
        """Keeps the first frame exposed after the robot stood still, at the stamp `after`."""
        asked, after, senses = time.monotonic(), request.get("after", 0), self._senses
        while True:
            if problem := self._problem():
                return {"problem": problem, "passing": True}
            waited, arrived = time.monotonic() - asked, self._image.arrived - asked
            turned = senses.transforms.newest(senses.odom_frame, senses.base_frame) >= after
            if arrived > 0 and (turned or waited > _SETTLE):
                stamp = stamp_of(image := self._image.message)
                if after <= stamp <= senses.odom_stamp + 0.1:
                    break
                merely_late = after - _LATEST_FRAME < stamp < after
                if arrived > (_LATEST_FRAME + _SETTLE if merely_late else _SETTLE):
                    stamp = senses.odom_stamp
                    break
            time.sleep(0.01)
        info, depth = self._info.message or CameraInfo(), self._depth and self._depth.message
        taken = frame(image, info, depth, senses.camera_pose(image, info, stamp), **self._optics)
        step = request.get("step", 0)
        self._frames[step:], self._stamps[step:] = [taken], [(stamp_of(image), stamp)]
        for name, message in ("depth", depth), ("frame", image):
            if message:
                self._used[f"{name}/compressed" if hasattr(message, "format") else name].publish(
                    message
                )
        return {"sweep": taken.sweep}

    def _finish(self, request: Json) -> Json:
        frames, self._frames, senses = self._frames, [], self._senses
        if not frames:
            raise ScoaError("The panorama node was restarted in the middle of a turn. Try again.")
        turn = {"frames": self._stamps[: len(frames)], "ended": senses.odom_stamp, **self._optics}
        has_scan = not self._scan.problem(self._settings.stale_after)
        scan = senses.scan(self._scan.message) if has_scan else None
        seen = observe(self._detector, frames, [request["target"]], base=senses.pose(), scan=scan)
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=senses.base_frame)
        data = array("B", seen.jpeg)
        self._panorama.publish(CompressedImage(header=header, format="jpeg", data=data))
        turn["published"] = senses.odom_stamp
        self._views(
            {"id": request["id"], "frame": senses.odom_frame, "turn": turn, **seen.to_json()}
        )
        return {}


def run() -> None:
    main(PanoramaNode)


if __name__ == "__main__":
    run()
