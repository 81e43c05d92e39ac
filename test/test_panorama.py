import math

import cv2
import numpy as np
import pytest
from PIL import Image as Pillow

from scoa_ros.geometry.camera import Camera, Frame
from scoa_ros.geometry.pose import angle_of, length_of
from scoa_ros.perception.panorama import VIEW_ELEVATIONS, VIEW_HEADINGS, Panorama, looking
from scoa_ros.perception.ranging import range_from_depth
from scoa_ros.perception.sighting import Sighting
from scoa_ros.perception.stitching import stitch
from scoa_ros.perception.turning import Arc, turn_for, turn_steps

CAMERA = Camera.pinhole(320, 240, math.radians(70))


@pytest.fixture(scope="module")
def world():
    blobs = np.random.default_rng(0).integers(30, 255, (32, 64, 3), np.uint8)
    return Panorama(cv2.resize(blobs, (1440, 720)), np.ones((720, 1440), bool))


def photograph(world, camera, heading, tilt=0.0, roll=0.0, depth=None):
    pose = looking(heading, tilt)
    pose[:3, :3] = pose[:3, :3] @ cv2.Rodrigues(np.array([0, 0, roll], float))[0]
    rays = camera.rays() @ pose[:3, :3].T
    image = world.sample(angle_of(rays), np.arctan2(rays[..., 2], length_of(rays)))
    return Frame(image, camera, pose, depth)


@pytest.mark.parametrize(
    ("camera", "tilt", "roll"),
    [
        (CAMERA, 0, 0),
        (CAMERA, 0.2, math.pi),
        (CAMERA, 0, math.pi / 2),
        (Camera.pinhole(250, 250, math.radians(45)), 0, 0),
        (Camera(320, 240, 200, 200, 165, 115, (-0.2, 0.04, 0, 0, 0)), -0.1, 0),
    ],
)
def test_a_turn_stitches_back_into_the_world(world, camera, tilt, roll):
    steps = turn_steps(photograph(world, camera, 0, tilt, roll).sweep)
    headings = 2.9 + np.arange(steps) * math.tau / steps
    panorama = stitch([photograph(world, camera, h, tilt, roll) for h in headings], yaw=1.0)
    across, up = np.meshgrid(np.linspace(-math.pi, math.pi, 500), np.linspace(-0.1, 0.1, 20))
    assert panorama.covered[panorama.cells(across, up)].all()
    seen, true = panorama.sample(across, up), world.sample(across + 1.0, up)
    assert np.corrcoef(seen.ravel(), true.ravel())[0, 1] > 0.99


def test_views_that_were_not_covered_are_marked_and_black(world):
    panorama = stitch([photograph(world, CAMERA, math.pi / 2)], yaw=0)
    covered = panorama.view_mask()
    assert covered[(VIEW_ELEVATIONS == 0) & np.isclose(VIEW_HEADINGS, math.pi / 2)].all()
    assert not covered[np.abs(VIEW_HEADINGS - math.pi / 2) > 0.6].any()
    assert len(views := panorama.views()) == 36
    assert not views[15].any()
    assert not panorama.image[~panorama.covered].any()


def test_depth_gives_the_range_over_the_floor(world):
    wall = np.full((240, 320), 3, np.float32)
    panorama = stitch([photograph(world, CAMERA, 0, depth=wall)], yaw=0)
    seen = range_from_depth(Sighting("mug", 1, 0.5, 0.1, 0.05, 0.05), panorama)
    assert (seen.range, seen.from_depth) == (pytest.approx(3 / math.cos(0.5), abs=0.05), True)
    assert range_from_depth(Sighting("mug", 1, 2.0, 0, 0.05, 0.05), panorama).range is None


def test_a_photograph_reads_the_same_however_it_was_saved(world, tmp_path):
    picture = Pillow.fromarray(world.image)
    picture.convert("RGBA").save(tmp_path / "alpha.png")
    picture.convert("CMYK").save(tmp_path / "print.jpg", quality=95)
    (turned := Pillow.Exif())[0x0112] = 3
    picture.rotate(180).save(tmp_path / "turned é.jpg", quality=95, exif=turned)
    for file in tmp_path.iterdir():
        assert np.abs(Panorama.read(file).image - world.image.astype(int)).mean() < 4, file.name


def test_a_turn_covers_its_arc_and_is_no_longer_than_a_whole_one():
    rng = np.random.default_rng(0)
    for middle, width, sweep in rng.uniform((-7, 0, 0.4), (7, math.tau, 2.5), (300, 3)):
        turn = turn_for(Arc(middle, width), sweep)
        facings = turn.lead_in + turn.step * np.arange(turn.frames)
        wanted = middle + width * np.linspace(-0.5, 0.5, 99)[:, None]
        assert (np.cos(wanted - facings).max(axis=1) >= math.cos(sweep / 2)).all()
        assert abs(turn.lead_in) + abs(turn.step) * (turn.frames - 1) < math.tau
