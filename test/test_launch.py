"""The launch files under the real `ros2 launch`, wherever that and a built workspace are."""

import json
import math
import shutil
import signal
import subprocess

import pytest
from recordings import blobs, record, track_of

from scoa_ros.nodes.team import Team
from scoa_ros.nodes.waiting import poll

ROS2 = shutil.which("ros2")
pytestmark = pytest.mark.skipif(
    not ROS2 or subprocess.run([ROS2, "pkg", "prefix", "scoa_ros"], capture_output=True).returncode,
    reason="Needs `ros2 launch`, and scoa_ros built and sourced in a colcon workspace.",
)
QUIET = "speak:=false", "listen:=false"


def launched(out, file, *arguments):
    """The record of the search that it runs."""
    with Team():
        command = [ROS2, "launch", "scoa_ros", file, f"out:={out}", *QUIET, *arguments]
        launch = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        try:
            poll(lambda: (out / "report.html").exists() or launch.poll() is not None, 400)
        finally:
            launch.send_signal(signal.SIGINT)
            launch.wait(30)
    return json.loads((out / "run.json").read_bytes())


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


def test_a_bad_argument_starts_nothing():
    command = [ROS2, "launch", "scoa_ros", "robot.launch.py", "radius:=far"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert "radius = 'far'. Make it a number" in done.stdout + done.stderr
    assert "process started" not in done.stdout
