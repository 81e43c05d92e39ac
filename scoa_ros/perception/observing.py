"""From the frames of one turn to what the robot saw there."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoa_ros.geometry.camera import Frame, Sphere
from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.perception.detector import Detector, Notes
from scoa_ros.perception.drops import drops
from scoa_ros.perception.ranging import range_from_depth, ranged
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.stitching import Canvas
from scoa_ros.perception.survey import TILES, band


class Lookout:
    """Takes the frames of a turn as they come, so that little is left to do after the last.
    Its inputs and its result are in the odometry frame, which does not jump in mid-turn."""

    def __init__(self, detector: Detector, labels: Sequence[str]) -> None:
        self._detector, self._labels = detector, labels
        self.frames: list[Frame] = []
        self._canvas: Canvas | None = None
        self._notes = Notes()

    def add(self, frame: Frame) -> None:
        if isinstance(frame.camera, Sphere):
            self.frames = []  # Each shows everything.
        self.frames.append(frame)
        if len(self.frames) > 1:
            self._canvas = self._canvas or self._begin()
            self._canvas.paint(frame)
            self._detector.get_ahead(self._canvas.panorama, self._labels, self._notes)

    def finish(self, *, base: Pose, scan: Scan | None) -> Observation:
        canvas = self._canvas or self._begin()
        panorama, centre = canvas.panorama, Pose.at(base.point, canvas.yaw)
        sightings, shapes = self._detector.take_in(panorama, self._labels, self._notes)
        unnamed = [
            range_from_depth(Sighting("", 0, *box), panorama) for box in shapes.boxes.tolist()
        ]
        if scan:
            sightings, unnamed = (
                ranged(some, scan, seen_from=centre) for some in (sightings, unnamed)
            )
        height = float(np.mean([frame.odom_from_optical[2, 3] for frame in self.frames]))
        sightings += drops(panorama, height)

        turn = base.yaw - canvas.yaw
        panorama, boxes = panorama.turned(turn), shapes.boxes.copy()
        boxes[:, 0] = wrap(boxes[:, 0] - turn)
        names = [*self._labels, *(sighting.label for sighting in sightings)]
        return Observation(
            pose=base,
            camera_height=height,
            sightings=[replace(seen, heading=wrap(seen.heading - turn)) for seen in sightings],
            view_mask=panorama.view_mask(),
            words={name: self._detector.embedding(name) for name in names},
            jpeg=panorama.jpeg(),
            horizon=panorama.horizon(),
            band=band(panorama),
            shapes=replace(shapes, boxes=boxes, ranges=np.array([s.range for s in unnamed], float)),
        )

    def _begin(self) -> Canvas:
        """The survey's first tile starts where the turn does, so that each is filled in turn."""
        first, last = self.frames[0], self.frames[-1]
        spare = max(math.pi / TILES - first.sweep / 2 - 0.02, 0)
        side = float(np.sign(wrap(last.facing - first.facing)))
        canvas = Canvas(first.camera, first.facing + side * spare)
        canvas.paint(first)
        return canvas


def observe(
    detector: Detector,
    frames: Sequence[Frame],
    labels: Sequence[str],
    *,
    base: Pose,
    scan: Scan | None,
) -> Observation:
    lookout = Lookout(detector, labels)
    for frame in frames:
        lookout.add(frame)
    return lookout.finish(base=base, scan=scan)
