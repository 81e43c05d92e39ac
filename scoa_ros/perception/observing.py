"""From the frames of one turn to what the robot saw there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.drops import drops
from scoa_ros.perception.ranging import range_from_depth, ranged
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.stitching import stitch
from scoa_ros.perception.survey import band


def observe(
    detector: Detector,
    frames: Sequence[Frame],
    labels: Sequence[str],
    *,
    base: Pose,
    scan: Scan | None,
) -> Observation:
    """Its inputs and its result are in the odometry frame, which does not jump in mid-turn."""
    panorama = stitch(frames, base.yaw)
    sightings, shapes = detector.take_in(panorama, labels)
    unnamed = [range_from_depth(Sighting("", 0, *box), panorama) for box in shapes.boxes.tolist()]
    if scan:
        sightings, unnamed = (ranged(some, scan, seen_from=base) for some in (sightings, unnamed))
    height = float(np.mean([frame.odom_from_optical[2, 3] for frame in frames]))
    sightings += drops(panorama, height)
    names = [*labels, *(sighting.label for sighting in sightings)]
    return Observation(
        pose=base,
        camera_height=height,
        sightings=sightings,
        view_mask=panorama.view_mask(),
        words={name: detector.embedding(name) for name in names},
        jpeg=panorama.jpeg(),
        horizon=panorama.horizon(),
        band=band(panorama),
        shapes=replace(shapes, ranges=np.array([shape.range for shape in unnamed], float)),
    )
