"""From a recorded drive to panoramas."""

import math

import cv2
import numpy as np
import pytest
from recordings import CAMERA, blobs, real_track, record, track_of

from scoa_ros.bags.checking import require
from scoa_ros.bags.inspection import inspect
from scoa_ros.bags.playback import Playback
from scoa_ros.bags.reading import Bag
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Camera
from scoa_ros.geometry.grid import FREE, LETHAL, Scan
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.occupancy import Occupancy
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.stitching import stitch

TURN = [(1, 0, 0), (math.tau, 0, 1), (1, 0, 0)]
CAMERAS = {
    "plain": {},
    "distorted": {"camera": Camera(320, 240, 210, 212, 165, 115, (-0.25, 0.06, 0, 0, 0))},
    "fisheye": {"camera": Camera(320, 240, 200, 200, 160, 120, (-0.05, 0.01, 0, 0), True)},
    "tilted": {"tilt": 0.2},
    "compressed": {"compressed": True},
    "slow": {"hertz": 2},
    "late": {"late": 0.8},
    "clock behind": {"stamp": lambda seconds: seconds - 0.3},
    "slow, clock ahead": {"hertz": 3, "stamp": lambda seconds: seconds + 0.3},
    "another epoch": {"stamp": lambda seconds: seconds + 5e7, "late": 0.2},
    "stamped zero and late": {"stamp": lambda seconds: 0, "late": 0.25},
}


def stops_of(path, fov=0.0, **named):
    with Bag(path) as bag:
        rig = inspect(bag, require(bag, named, fov), fov)
        return list(Playback(bag, rig, 3.0).stops()), rig


def likeness(stop, world):
    """The correlation within 10 degrees of the horizon, and the share of it that is covered."""
    panorama = stitch(stop.frames, stop.base.yaw)
    across, up = np.meshgrid(
        np.linspace(-math.pi, math.pi, 1024), np.radians(np.linspace(-10, 10, 57))
    )
    covered = (
        cv2.erode(panorama.covered[panorama.cells(across, up)].view(np.uint8), np.ones((3, 5))) > 0
    )
    seen, true = panorama.sample(across, up), world.sample(across + stop.base.yaw, up)
    return np.corrcoef(seen[covered].ravel(), true[covered].ravel())[0, 1], covered.mean()


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_turn_stitches_whatever_the_camera(tmp_path, camera):
    (stop,), _ = stops_of(
        record(tmp_path / "bag", world := blobs(), track_of(*TURN), **CAMERAS[camera])
    )
    correlation, covered = likeness(stop, world)
    assert correlation > 0.97
    assert covered == 1


@pytest.mark.parametrize(("number", "camera"), list(enumerate(CAMERAS)))
def test_real_turns_stitch_back_to_real_photographs(data, tmp_path, number, camera):
    robot = ["turtlebot4_real", "neato_real", "neato_real_ros1.bag"][number % 3]
    world = Panorama.read(sorted((data / "panoramas").glob("*.jpg"))[number])
    track = real_track(data / "bags/robot" / robot)
    stops, _ = stops_of(record(tmp_path / "bag", world, track, **CAMERAS[camera]))
    correlation, covered = max((likeness(stop, world) for stop in stops), key=lambda pair: pair[1])
    print(f"{robot}, {camera}: {correlation:.3f} over {covered:.0%} of the horizon")
    assert correlation >= 0.97
    assert covered > 0.25


def test_turns_give_whole_panoramas_and_a_plain_drive_partial_ones(tmp_path):
    track = track_of((2, 0.5, 0), *TURN, (14, 0.5, 0), *TURN)
    stops, rig = stops_of(record(tmp_path / "bag", world := blobs(), track, hertz=5))
    whole = [likeness(stop, world)[1] == 1 for stop in stops]
    assert whole == [False, True, False, False, True]
    assert stops[1].base.distance_to(track[60, 1:3]) < 0.01
    assert rig.offset == 0
    assert rig.notes == ["No transform leads to eye. It is taken to look straight ahead."]


def test_an_uncalibrated_camera_needs_its_field_of_view(tmp_path):
    path = record(tmp_path / "bag", world := blobs(), track_of(*TURN), calibrated=False, hertz=3)
    with pytest.raises(ScoaError, match=r"lacks a camera_info topic.*--fov-deg"):
        stops_of(path)
    with pytest.raises(ScoaError, match="These fit: /cam/image_raw"):
        stops_of(path, image="/other")
    (stop,), _ = stops_of(path, fov=2 * math.atan(CAMERA.width / 2 / CAMERA.fx))
    assert likeness(stop, world)[0] > 0.97


def test_a_map_made_from_scans_follows_a_long_drive():
    floor, angles = Occupancy(np.zeros(2)), np.radians(np.arange(360))
    for x in range(100):
        floor.add(Scan(Pose(x, 0, 0), angles, 1.5 / np.maximum(np.abs(np.sin(angles)), 0.1)))
    costmap = floor.costmap()
    assert costmap.at(np.array([[90, 0.0], [95, 0.5]])).tolist() == [FREE, FREE]
    assert LETHAL in costmap.at(np.array([[95, y] for y in (1.45, 1.5, 1.55)]))
    assert costmap.cells.shape[1] <= 1200
