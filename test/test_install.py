"""What goes wrong when a package is installed on a robot, or meets another distribution's Nav2."""

import configparser
import re
import subprocess
import sys
from concurrent.futures import Future
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from xml.etree import ElementTree as Xml

import pytest
from action_msgs.msg import GoalStatus

from scoa_ros.files import shipped
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes import nav2, parameters
from scoa_ros.nodes.waiting import Waiter

ROOT = Path(__file__).parents[1]
SOURCE = "\n".join(file.read_text() for file in (ROOT / "scoa_ros").rglob("*.py"))
IMPORTED = set(re.findall(r"^ *(?:from|import) (\w+)", SOURCE, re.MULTILINE))


def test_rosdep_knows_every_ros_package_that_is_imported():
    declared = {element.text for element in Xml.parse(ROOT / "package.xml").iter("exec_depend")}
    assert {
        name for name in IMPORTED if re.search("_msgs|_srvs|_interfaces|^rclpy|^launch", name)
    } <= declared


def test_no_cv_bridge_no_qt_and_entry_points_that_see_a_virtual_environment():
    assert "cv_bridge" not in IMPORTED
    assert [
        r for r in distribution("scoa_ros").requires if "opencv" in r and "headless" not in r
    ] == []
    (settings := configparser.ConfigParser()).read(ROOT / "setup.cfg")
    assert settings["build_scripts"]["executable"] == "/usr/bin/env python3"


def test_the_source_is_python_3_10_as_on_humble():
    check = (
        "-m",
        "ruff",
        "check",
        "--isolated",
        "--select=E9",
        "--target-version=py310",
        ROOT / "scoa_ros",
    )
    assert subprocess.run([sys.executable, *check]).returncode == 0


def test_models_on_disk_need_no_network(detector):
    script = """
import socket
socket.socket.connect = socket.getaddrinfo = None
from scoa_ros.perception.detector import Detector
from scoa_ros.policy.checkpoint import load
Detector().learn("teapot"), load()"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_turtlebot_4_configuration_finds_the_calibration_beside_its_preview():
    given = parameters.read_file(shipped("config/turtlebot4.yaml"))
    (lens,) = parameters.of_node(parameters.Panorama, given, source="").lenses
    assert lens.info == "oakd/rgb/preview/camera_info"


@pytest.mark.parametrize(
    "more", [{}, {"disable_collision_checks": False}], ids=["Humble", "Kilted"]
)
def test_results_need_no_error_code_and_spins_keep_their_collision_checks(monkeypatch, more):
    def done(value):
        (future := Future()).set_result(value)
        return future

    ended = done(SimpleNamespace(status=GoalStatus.STATUS_SUCCEEDED, result=object()))
    client = Mock(**{"send_goal_async.return_value": done(Mock(get_result_async=lambda: ended))})
    monkeypatch.setattr(nav2, "ActionClient", lambda *_: client)
    monkeypatch.setattr(nav2, "Spin", Mock(Goal=lambda **given: SimpleNamespace(**more | given)))
    robot = nav2.Nav2(Mock(), Waiter(), lambda: None)
    assert robot.spin(1.0, lambda: False)
    goal = vars(client.send_goal_async.call_args.args[0])
    assert (set(goal) - set(more), goal | more) == ({"target_yaw", "time_allowance"}, goal)
    assert robot.drive(Pose(1, 2, 0), "map", lambda: False)
