import math

import numpy as np
import pytest

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import LETHAL, UNKNOWN, Grid
from scoa_ros.geometry.pose import Pose, angle_of, length_of
from scoa_ros.mapping.approach import stopping_node
from scoa_ros.mapping.chart import SIGHT, Chart
from scoa_ros.mapping.memory import SEARCHED, Memory
from scoa_ros.perception.panorama import HEADINGS
from scoa_ros.perception.sighting import Observation, Sighting

MUG = np.array([5.0, 3.0])


def hall(radius=25.0):
    cells = np.pad(np.zeros((120, 200), np.int8), 1, constant_values=LETHAL)
    return Chart(Grid(cells, 0.05, Pose(0, 0, 0)), np.array([2.0, 3.0]), radius)


def view_of_mug(pose, lidar):
    span = MUG - pose.point
    size, heading = 0.1 / float(length_of(span)), float(angle_of(span)) - pose.yaw
    return Observation(pose, 0.9, [Sighting("mug", 0.8, heading, 0, size, size, lidar)], [], {})


def test_a_second_viewpoint_corrects_a_lidar_that_passed_under_the_table():
    memory, chart = Memory("mug"), hall()
    memory.add(view_of_mug(Pose(2, 3, 0.4), lidar=6.0), chart)
    assert length_of(memory.leads[0].point - MUG) > 2
    memory.add(view_of_mug(Pose(4.5, 1, -2), lidar=2.0), chart)
    (lead,) = memory.leads
    assert length_of(lead.point - MUG) < 0.2
    assert 0.5 < length_of(chart.points[stopping_node(chart, lead, np.array([4.5, 1]))] - MUG) < 1.2


def test_a_thing_that_does_not_grow_as_the_robot_nears_is_beyond_what_the_lidar_met():
    memory, chart = Memory("mug"), hall()
    memory.add(view_of_mug(Pose(1, 3, 0), lidar=2.8), chart)
    memory.add(view_of_mug(Pose(3.4, 3, 0), lidar=0.4), chart)
    assert memory.leads[0].point[0] > 4.15


def test_only_what_the_camera_faced_is_searched_and_the_rest_is_worth_a_turn():
    memory, chart, here = Memory("mug"), hall(), Pose(5, 3, 0)
    memory.add(Observation(here, 0.9, [], [], {}, horizon=np.cos(HEADINGS) > 0), chart)
    assert memory.seen_from(np.array([[6, 3], [4, 3]])).tolist() == [1, SIGHT]
    arc = memory.unseen_arc(here, chart.costmap, None)
    assert (math.cos(arc.middle), arc.width) == pytest.approx((-1, math.pi), abs=0.25)
    memory.add(Observation(here, 0.9, [], [], {}), chart)
    assert memory.unseen_arc(here, chart.costmap, None).width == 0


def test_places_on_two_sides_of_a_wall_are_far_apart():
    cells = np.zeros((60, 100), np.int8)
    cells[28:32, 20:] = LETHAL
    chart = Chart(Grid(cells, 0.1, Pose(0, 0, 0)), np.array([5, 3]), 25)
    nodes = chart.roadmap.nearest(np.array([[8, 2], [8, 4], [8, 5]]))
    apart = chart.apart(nodes, reached_from=np.array([0.5, 3]))
    assert (apart[0, 1], apart[1, 2]) == pytest.approx((12.5, 1), rel=0.2)


def test_waypoints_are_unsearched_and_within_the_radius():
    memory, chart, here = Memory("mug"), hall(radius=5.0), Pose(2, 3, 0)
    memory.add(Observation(here, 0.9, [], [], {}), chart)
    places = memory.places(chart)
    distances = length_of(chart.points[places.nodes[places.due]] - here.point)
    assert len(distances) > 5
    assert distances.min() > SEARCHED
    assert distances.max() <= 5


def test_routes_in_the_open_are_nearly_straight():
    chart = hall()
    routes = chart.routes_from(MUG)
    straight = length_of(chart.points - chart.points[routes.lengths.argmin()])
    assert (routes.lengths <= straight * 1.03 + 1e-6).all()
    assert routes.set_off(chart.roadmap.nearest(np.array([[5, 5.5]]))) == pytest.approx(math.pi / 2)


def test_a_costmap_with_no_floor_is_named():
    with pytest.raises(ScoaError, match="no free floor"):
        Chart(Grid(np.full((50, 50), UNKNOWN), 0.05, Pose(0, 0, 0)), np.ones(2), 25)
