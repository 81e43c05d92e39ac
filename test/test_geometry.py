import math

import numpy as np
import pytest

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import Camera
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.geometry.transforms import HISTORY, Transforms


def placement(x=0.0, y=0.0, yaw=0.0):
    return x, y, 0.0, 0.0, 0.0, math.sin(yaw / 2), math.cos(yaw / 2)


def test_poses_compose_as_their_matrices_do():
    for one, other in np.random.default_rng(0).uniform(-9, 9, (50, 2, 3)):
        one, other = Pose(*one), Pose(*other)
        np.testing.assert_allclose(one.then(other).matrix, one.matrix @ other.matrix, atol=1e-9)
        assert one.then(one.inverse()) == pytest.approx((0, 0, 0), abs=1e-9)


@pytest.mark.parametrize(
    ("distortion", "fisheye"),
    [((), False), ((-0.2, 0.05, 0.001, 0.002, 0), False), ((0.02, -0.01, 0, 0), True)],
)
def test_a_pixels_ray_projects_back_onto_it(distortion, fisheye):
    camera = Camera(640, 480, 500, 505, 322, 236, distortion, fisheye)
    pixels = np.random.default_rng(1).uniform((5, 5), (635, 475), (200, 2))
    found, inside = camera.project(camera.rays(pixels))
    assert inside.all()
    np.testing.assert_allclose(found, pixels, atol=0.3)
    assert not camera.project(np.array([[0, 0, -1.0], [5, 0, 1]]))[1].any()


def test_cells_of_a_turned_grid_are_found_from_their_centres():
    grid = Grid(np.arange(600).reshape(20, 30), 0.1, Pose(3, -2, 2.0))
    rows, columns = np.indices(grid.cells.shape)
    assert (grid.at(grid.centre(rows, columns)) == grid.cells).all()
    point = grid.centre(np.array(12), np.array(7))
    assert grid.around(point, 0.3).at(point) == grid.cells[12, 7]


def test_yaw_is_interpolated_the_short_way_across_pi():
    tree = Transforms()
    tree.add("odom", "base", placement(2, yaw=-3.0), 2)
    tree.add("odom", "base", placement(0, yaw=3.0), 1)
    x, _, yaw = Pose.of(tree.lookup("odom", "base", 1.5))
    assert (x, abs(yaw)) == pytest.approx((1, math.pi))


def test_frames_on_two_branches_are_joined():
    tree = Transforms()
    tree.add("odom", "base", placement(1, yaw=math.pi / 2), 5)
    tree.add("odom", "footprint", placement(1, 1), 4)
    tree.add("base", "camera", placement(0.5))
    assert Pose.of(tree.lookup("footprint", "camera")) == pytest.approx((0, -0.5, math.pi / 2))
    assert tree.newest("footprint", "camera") == 4
    with pytest.raises(ScoaError, match=r"joins map and base.*base, camera, footprint, odom"):
        tree.lookup("map", "base")


def test_a_clock_that_jumps_back_starts_a_new_history():
    tree = Transforms()
    tree.add("odom", "base", placement(9), 100)
    tree.add("odom", "base", placement(1), 0)
    assert Pose.of(tree.lookup("odom", "base")).x == 1


def test_odometry_yields_to_tf_and_nan_is_ignored():
    tree = Transforms()
    tree.add("odom", "base", placement(1), 1, weak=True)
    tree.add("odom", "base", placement(2), 1)
    tree.add("odom", "base", placement(3), 2, weak=True)
    tree.add("odom", "base", placement(math.nan), 3)
    assert Pose.of(tree.lookup("odom", "base")).x == 2


def test_old_history_is_forgotten():
    tree = Transforms()
    for second in range(100):
        tree.add("odom", "base", placement(second), second)
    assert Pose.of(tree.lookup("odom", "base", 0)).x == 99 - HISTORY
