"""The panorama node: keeps the frames of a turn, and says what is in them.

The policy node turns the robot. After each step it asks on `scoa/look` for frames to be captured,
and at the end for the turn to be finished. Requests carry an id and are repeated until answered.
"""

import math
import os
import queue
import time
from array import array
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import cv2
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header
from threadpoolctl import threadpool_limits

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import wrap
from scoa_ros.messages.spatial import stamp_of
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import Json, ScoaNode, main
from scoa_ros.nodes.cameras import Cameras, Exposure, StaleError
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import Lookout
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.stitching import widest_gap

_NICENESS = 5
"""Of the threads that compute, so that Nav2 keeps its rate when every core is busy."""
_WAKEFUL = 20.0
"""Seconds after a request."""


def detector_for(settings: parameters.Panorama) -> Detector:
    threads = settings.threads or math.ceil(len(os.sched_getaffinity(0)) * 3 / 4)
    cv2.setNumThreads(threads)
    threadpool_limits(threads)
    # On Linux a thread has its own niceness, and passes it on to those that it starts.
    with ThreadPoolExecutor(initializer=os.nice, initargs=(_NICENESS,)) as pool:
        return pool.submit(
            Detector,
            Path(settings.models) if settings.models else None,
            threads,
            settings.precision,
        ).result()


class PanoramaNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_panorama")
        settings = self.read_parameters(parameters.Panorama)
        self._cameras, self._detector = Cameras(self, settings), detector_for(settings)
        self._steps: list[list[Exposure]] = []
        self._lookout, self._added = Lookout(self._detector, []), 0
        self._figures: Json = {}
        self._asked = -math.inf
        kinds = {
            "info": CameraInfo,
            "depth": Image,
            "frame": Image,
            "frame/compressed": CompressedImage,
        }
        self._used = {
            name: self.create_publisher(kind, f"scoa/used/{name}", 10)
            for name, kind in kinds.items()
        }
        self._requests: queue.Queue[Json] = queue.Queue()
        self._panorama = self.create_publisher(CompressedImage, "scoa/panorama", 2)
        self._views = self.json_publisher("scoa/views")
        self._glanced = self.json_publisher("scoa/glance")
        self._answer = self.json_publisher("scoa/looked")
        camera = self.json_publisher("scoa/camera")
        self.on_json(
            "scoa/look",
            lambda request: self._requests.put(
                request | {"id": request["id"], "target": str(request["target"])}
            ),
        )
        self.every(0.25, lambda: camera({"problem": self._problem()}))
        self.diagnose(lambda: (self._problem(), self._figures))
        self.in_background(self._serve)

    def is_idle(self) -> bool:
        return time.monotonic() - self._asked > _WAKEFUL

    def _problem(self) -> str:
        return next(iter(self._cameras.problems()), "")

    def _serve(self) -> None:
        os.nice(_NICENESS)
        answer: Json = {"id": None}
        while True:
            request, self._asked = self._requests.get(), math.inf
            if request["id"] != answer["id"]:
                jobs = {"finish": self._finish, "glance": self._glance, "recall": self._recall}
                try:
                    done = next((jobs[job] for job in jobs if job in request), self._capture)(
                        request
                    )
                except ScoaError as error:
                    done = {"problem": str(error), "passing": isinstance(error, StaleError)}
                answer = {"id": request["id"], **done}
            self._answer(answer)
            self._detector.learn(request["target"])  # These two while the robot turns.
            self._catch_up()
            self._asked = time.monotonic()

    def _catch_up(self) -> None:
        exposures = [exposure for step in self._steps for exposure in step]
        for exposure in exposures[self._added :]:
            self._lookout.add(exposure.frame)
        self._added = len(exposures)

    def _capture(self, request: Json) -> Json:
        exposures = self._use(self._cameras.capture(request.get("after", 0)))
        if (step := request.get("step", 0)) < len(self._steps) or not self._steps:
            self._lookout, self._added = Lookout(self._detector, [request["target"]]), 0
        self._steps[step:] = [exposures]
        frames = [exposure.frame for exposure in exposures]
        facing = wrap(frames[0].facing - self._cameras.senses.pose().yaw)
        sweep = min(frame.sweep for frame in frames)
        return {"sweep": sweep, "gap": widest_gap(frames), "facing": facing}

    def _finish(self, request: Json) -> Json:
        exposures, self._steps = [exposure for step in self._steps for exposure in step], []
        if not exposures:
            raise ScoaError("The panorama node was restarted in the middle of a turn. Try again.")
        senses, began = self._cameras.senses, time.monotonic()
        seen, about = self._observe(request, self._lookout, exposures, senses.odom_stamp)
        self._figures = {"panorama_s": round(time.monotonic() - began, 2), "frames": len(exposures)}
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=senses.base_frame)
        data = array("B", seen.jpeg)
        self._panorama.publish(CompressedImage(header=header, format="jpeg", data=data))
        about["turn"]["published"] = senses.odom_stamp
        self._views(about | seen.to_json())
        return {}

    def _glance(self, request: Json) -> Json:
        if not (exposures := self._use(self._cameras.in_passing())):
            self._glanced({"id": request["id"], "turn": None})
            return {}
        lookout = Lookout(self._detector, [request["target"]])
        lookout.add(exposures[0].frame)
        seen, about = self._observe(request, lookout, exposures, exposures[0].taken)
        about["turn"]["published"] = exposures[0].taken
        self._glanced(about | seen.to_json(with_picture=True))
        return {}

    def _recall(self, request: Json) -> Json:
        found = self._detector.recall(Observation.from_json(request["recall"]), request["target"])
        return {"sightings": list(map(asdict, found))}

    def _use(self, exposures: list[Exposure]) -> list[Exposure]:
        """Passes them on to the recorder."""
        for _, _, info, depth, image in exposures:
            self._used["info"].publish(info)
            if depth:
                self._used["depth"].publish(depth)
            self._used["frame/compressed" if hasattr(image, "format") else "frame"].publish(image)
        return exposures

    def _observe(
        self, request: Json, lookout: Lookout, exposures: list[Exposure], stamp: float
    ) -> tuple[Observation, Json]:
        """With what a replay needs to see the same."""
        cameras, senses = self._cameras, self._cameras.senses
        stamps = [(stamp_of(exposure.image), exposure.taken) for exposure in exposures]
        turn = {"frames": stamps, "ended": stamp, **cameras.optics}
        scan, turn["scanned"] = cameras.scan()
        seen = lookout.finish(base=senses.pose(stamp=stamp), scan=scan)
        return seen, {"id": request["id"], "frame": senses.odom_frame, "turn": turn}


def run() -> None:
    main(PanoramaNode)


if __name__ == "__main__":
    run()
