"""The running nodes with a robot that does what real ones do."""

import math
import time
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from bystander import beside
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from puppet import RIG, Faults, Puppet, likeness
from sensor_msgs.msg import BatteryState
from visualization_msgs.msg import MarkerArray

from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.base import LATCHED
from scoa_ros.nodes.waiting import poll

QUIET = "speak:=false", "listen:=false"


@pytest.fixture(scope="module")
def running(tmp_path_factory, detector):
    settings = {
        "image_topic": "eye/image",
        "record": True,
        "out": str(tmp_path_factory.mktemp("runs")),
    }
    with beside(["panorama", "policy", "guard", "recorder"], settings, Puppet) as bystander:
        yield bystander


@pytest.fixture
def robot(running):
    puppet = running.puppet
    puppet.faults, puppet.spins, puppet.drives = Faults(drive_ticks=400), [], []
    puppet.pose = Pose(0, 0, 3)
    yield running
    running.stop()
    running.team.check()


def drives_off(robot, goals=1):
    assert poll(lambda: len(robot.puppet.drives) >= goals or robot.idle(), 40), robot.status
    assert not robot.idle(), robot.status["events"]


def first_panorama(robot):
    """How like the world it is, and how much of the horizon it has."""
    drives_off(robot)
    seen = robot.stop()["panoramas"][0]
    return likeness(
        (Path(robot.status["report"]).parent / seen["image"]).read_bytes(), seen["pose"][2]
    )


@pytest.mark.parametrize(
    "faults",
    [
        {"dropped": 0.7, "late": 8, "shuffled": True, "flicker": 0.1},
        {"camera_clock": None, "late": 4, "spin_gain": 1.25},
        {"camera_clock": 0.3, "late": 8, "spin_gain": 0.6},
        {"rejects": 3, "clock_rate": 0.2},
    ],
    ids=["frames lost and late", "no stamps, long spins", "clock off, short spins", "not active"],
)
def test_a_panorama_is_whole_and_true(robot, faults):
    vars(robot.puppet.faults).update(faults)
    robot.search()
    correlation, share = first_panorama(robot)
    assert correlation > 0.9
    assert share > 0.99


def test_a_blocked_turn_uses_what_was_seen(robot):
    robot.puppet.faults.spins_left = 1
    robot.search()
    correlation, share = first_panorama(robot)
    assert robot.said("turn was blocked")
    assert correlation > 0.9
    assert share == pytest.approx((90 + 105) / 360, abs=0.03)


def test_a_turn_begins_again_if_the_odometry_jumps_and_outlasts_a_clock_set_back(robot):
    robot.puppet.shift_clock(100)
    robot.search()
    assert poll(lambda: robot.puppet.spins, 20)
    robot.puppet.reset_odometry()
    robot.puppet.shift_clock(-90)
    correlation, share = first_panorama(robot)
    assert (correlation > 0.9, share > 0.99, len(robot.puppet.spins) > 3) == (True,) * 3


def test_an_unreachable_waypoint_is_dropped_and_a_near_miss_is_no_arrival(robot):
    robot.puppet.faults = Faults(aborts=1, stops_short=0.5, spins_left=0)
    robot.search()
    drives_off(robot, 3)
    record = robot.stop()
    goals = np.array(record["goals"])[:, :2]
    stood = [seen["pose"][:2] for seen in record["panoramas"]]
    assert math.dist(goals[0], goals[1]) > 0.5
    np.testing.assert_allclose(stood[1:3], [(0, 0), goals[1] / 2], atol=0.02)


def test_the_search_outlasts_a_restart_of_nav2(robot):
    robot.puppet.faults.spins_left = 0
    robot.search()
    drives_off(robot)
    robot.puppet.restart_nav2()
    drives_off(robot, 2)
    robot.goals.clear()


@pytest.mark.parametrize(
    ("sensor", "words"), [("camera", "eye/image"), ("odom", "odom"), ("map", "gone stale")]
)
def test_a_stale_sensor_stops_it_and_it_goes_on_only_from_the_same_place(robot, sensor, words):
    puppet = robot.puppet
    puppet.faults.spins_left = 0
    robot.search()
    drives_off(robot)
    puppet.faults.silent = {sensor}
    assert poll(lambda: robot.said(words) and not robot.moving(), 10), robot.status
    if sensor == "camera":
        puppet.pose = puppet.pose.then(Pose(2, 0, 0))
        time.sleep(0.2)
        puppet.faults.silent = set()
        assert "was moved" in robot.ending()["reason"]
        assert len(puppet.drives) == 1
    else:
        puppet.faults.silent = set()
        drives_off(robot, 2)
        assert puppet.drives[0] == puppet.drives[1]


def test_an_earlier_goal_ends_before_the_turn_and_a_later_one_ends_the_search(robot):
    earlier = robot.send_someone_elses_goal(3.0, 0.0)
    time.sleep(0.3)
    robot.search()
    assert poll(lambda: robot.puppet.spins, 20)
    assert robot.goals[bytes(earlier.goal_id.uuid)] == GoalStatus.STATUS_CANCELED
    drives_off(robot, 2)
    later = robot.send_someone_elses_goal(0.0, 3.0)
    assert robot.ending()["reason"] == "Someone else has taken Nav2 over."
    assert robot.goals[bytes(later.goal_id.uuid)] == GoalStatus.STATUS_EXECUTING
    later.cancel_goal()


def test_a_dock_is_known_by_the_current_and_diagnostics_name_the_camera(robot):
    heard = {}
    note = lambda message: heard.update({s.name.split("_")[-1]: s for s in message.status})  # noqa: E731
    robot.node.create_subscription(DiagnosticArray, "/diagnostics", note, 5)
    assert poll(lambda: [s.level for s in heard.values()] == [DiagnosticStatus.OK] * 2, 10), heard
    battery = robot.node.create_publisher(BatteryState, "battery_state", LATCHED)
    battery.publish(BatteryState(percentage=0.8, current=0.9))
    robot.puppet.faults.silent = {"camera"}
    assert poll(lambda: heard["panorama"].level == DiagnosticStatus.ERROR, 10)
    assert "eye/image" in heard["panorama"].message
    robot.search()
    assert "Undock" in robot.ending()["reason"]
    assert not robot.puppet.spins
    battery.publish(BatteryState(percentage=0.8, current=-0.5))
    time.sleep(0.3)


def test_check_passes_a_sound_robot_and_names_the_argument_that_fixes_another(robot, scoa):
    here = f"namespace:={robot.team.namespace}", "--wait", 2
    result, _ = scoa("check", "image_topic:=eye/image", *QUIET, *here)
    assert result["problems"] == []
    assert result["topics"][f"{robot.team.namespace}/odom"]["count"] > 5
    assert result["panorama_s"] > 0
    problems = scoa("check", "image_topic:=odom", *QUIET, *here, status=1)[0]["problems"]
    assert "carries nav_msgs/msg/Odometry" in problems[0]
    assert "image_topic:=" in problems[0]
    problems = scoa("check", *QUIET, "--wait", 2, status=1)[0]["problems"]
    assert any(f"Start with {here[0]}." in problem for problem in problems)
    assert not robot.puppet.spins + robot.puppet.drives


@pytest.mark.parametrize(
    ("cameras", "changes", "spins"),
    [
        (["sphere"], {"image_topic": "sphere/image/compressed", "fov_deg": 360}, 0),
        (RIG, {"image_topic": ",".join(f"{name}/image" for name in RIG)}, 0),
        (RIG[::2], {"image_topic": "rig0/image, rig2/image"}, 1),
    ],
    ids=["360 degrees", "four cameras", "front and back"],
)
def test_more_cameras_need_less_turning_and_replay_alike(
    robot, scoa, tmp_path, cameras, changes, spins
):
    robot.puppet.cameras = cameras
    robot.start("panorama", **changes)
    robot.search()
    correlation, share = first_panorama(robot)
    assert (correlation > 0.9, share > 0.99, len(robot.puppet.spins)) == (True, True, spins)
    if len(cameras) != 2:
        bag = max(Path(robot.settings["out"]).glob("bag-*"), key=lambda path: path.stat().st_ctime)
        assert poll((bag / "metadata.yaml").exists, 10)
        (seen,) = scoa("replay", bag, "--target", "mug", "--out", tmp_path)[0]["panoramas"]
        assert likeness((tmp_path / seen["image"]).read_bytes(), seen["pose"][2]) == pytest.approx(
            (correlation, share), abs=0.01
        )


def test_it_stays_put_when_depth_shows_a_drop_all_round_and_marks_that(robot):
    drawn = []
    robot.puppet.cameras = ["eye"]
    robot.start("panorama", depth_topic="eye/depth")
    robot.search()
    record = robot.ending()
    assert "clear of the stairs" in record["reason"]
    assert all(math.hypot(goal.x, goal.y) < 0.5 for goal in robot.puppet.drives)
    robot.node.create_subscription(MarkerArray, "scoa/markers", drawn.append, LATCHED)
    assert poll(lambda: drawn, 10)
    assert {"memory", "stairs", "sightings"} <= {marker.ns for marker in drawn[0].markers}
    assert {marker.header.frame_id for marker in drawn[0].markers} == {"map"}
