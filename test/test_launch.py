"""The launch files under the real `ros2 launch`, wherever that and a built workspace are."""

import math
import subprocess

import pytest
from launching import ROS2, launched, needs, needs_nav2
from recordings import blobs, record, track_of

pytestmark = needs("scoa_ros")


@needs_nav2
def test_a_search_that_the_real_nav2_drives(tmp_path):
    run = launched(
        tmp_path, "sim.launch.py", "house:=5", "target:=refrigerator", "nav2:=true", "pace:=3"
    )
    assert run["outcome"] == "found"
    assert len(run["goals"]) > 1


@needs("ros_gz_bridge", "slam_toolbox", "nav2_bt_navigator")
def test_gazebo_with_its_bridge_and_slam(tmp_path):
    run = launched(
        tmp_path, "gazebo.launch.py", "house:=5", "target:=bed", "rviz:=false", "time_limit:=40"
    )
    assert run["outcome"] in ("found", "not_found")
    assert max(math.dist(pose[:2], run["path"][0][:2]) for pose in run["path"]) > 1


def test_a_search_in_the_simulator(tmp_path):
    run = launched(
        tmp_path,
        "sim.launch.py",
        "house:=5",
        "target:=the refrigerator",
        "record:=true",
        "stale_after:=10",
    )
    assert (run["target"], run["outcome"]) == ("refrigerator", "found")
    assert list(tmp_path.glob("bag-*/metadata.yaml"))


def test_a_bag_plays_into_the_live_nodes(tmp_path):
    turn = math.tau, 0, 1
    bag = record(tmp_path / "bag", blobs(), track_of(turn, (5, 0.5, 0), turn), hertz=5)
    run = launched(tmp_path, "replay.launch.py", f"bag:={bag}", "target:=mug", "reply_timeout:=0.5")
    assert len(run["panoramas"]) == 2
    assert math.dist(*(seen["pose"][:2] for seen in run["panoramas"])) == pytest.approx(
        2.5, abs=0.1
    )


def test_with_no_robot_nothing_moves_and_it_says_what_is_missing(tmp_path):
    run = launched(tmp_path, "robot.launch.py", "namespace:=absent", "target:=mug")
    assert (run["outcome"], run["goals"]) == ("failed", [])
    assert "/absent/odom" in run["reason"]


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("radius:=far", "radius = 'far'. Make it a number"),
        ("nodes:=policy,eyes", "No node is named eyes"),
    ],
)
def test_a_bad_argument_starts_nothing(argument, words):
    command = [ROS2, "launch", "scoa_ros", "robot.launch.py", argument]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert words in done.stdout + done.stderr
    assert "process started" not in done.stdout
