"""Worlds made ready for Gazebo; and, where it is installed, the robot in them."""

import math
import subprocess
from xml.etree import ElementTree as Xml

import numpy as np
import pytest
import yaml

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.geometry.grid import FREE, LETHAL
from scoa_ros.geometry.pose import Pose
from scoa_ros.sim.gazebo.body import GazeboBody
from scoa_ros.sim.gazebo.installation import COMPLETE
from scoa_ros.sim.gazebo.session import Session
from scoa_ros.sim.gazebo.world import prepare

needs_gazebo = pytest.mark.skipif(
    not COMPLETE.exists(), reason="Needs Gazebo, which `make gazebo` installs."
)
BOX = "<geometry><box><size>1 1 0.04</size></box></geometry>"
TABLE = f"""<model name="table"><static>true</static><pose>1.5 0 0.75 0 0 0</pose><link name="top">
  <visual name="seen">{BOX}</visual><collision name="felt">{BOX}</collision></link></model>"""
CLASSIC = f"""<sdf version="1.6"><world name="default">
  <include><uri>model://ground_plane</uri></include><include><uri>model://sun</uri></include>
  <plugin name="gazebo_ros_state" filename="libgazebo_ros_state.so"/>{TABLE}</world></sdf>"""


def prepared(file, folder):
    return Xml.parse(prepare(file, Pose(1, 2, 3), folder, real_time=True)[0]).find("world")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_classic_world_gets_its_systems_a_floor_and_the_robot(tmp_path, encoding):
    (file := tmp_path / "old.world").write_text(CLASSIC, encoding)
    world = prepared(file, tmp_path)
    assert [model.get("name") for model in world.findall("model")] == [
        "table",
        "ground_plane",
        "scoa",
    ]
    assert world.findall("model")[-1].findtext("pose") == "1 2 0.05 0 0 3"
    assert {plugin.get("filename")[:7] for plugin in world.findall("plugin")} == {"gz-sim-"}
    assert not world.findall("include")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("<sdf><model/></sdf>", "holds no <world>"),
        ("<sdf><world>", "not valid XML"),
        (CLASSIC.replace("//sun", "//sofa"), "model://sofa, which is not on this computer"),
    ],
)
def test_a_bad_world_is_named(tmp_path, content, words):
    (file := tmp_path / "bad.world").write_text(content)
    with pytest.raises(ScoaError, match=words):
        prepared(file, tmp_path)


@pytest.mark.parametrize(("name", "mended"), [("aws_small_house", 1), ("turtlebot3_house", 0)])
def test_public_worlds_need_no_network_and_are_not_changed(data, tmp_path, name, mended):
    subprocess.run(
        ["tar", "-xf", data / "worlds" / name / f"{name}.tar.xz", "-C", tmp_path], check=True
    )
    (out := tmp_path / "out").mkdir()
    world = prepared(next(tmp_path.glob("*/worlds/*")), out)
    assert {uri.text[:8] for uri in world.iter("uri")} == {"model://"}
    systems = [plugin.get("name") for plugin in world.findall("plugin")]
    assert len(systems) == len(set(systems))
    assert len(list(out.glob("*ShoeRack*/model.sdf"))) == mended


def test_the_bridge_carries_topics_that_the_robot_has_and_no_truth():
    robot = Xml.parse(shipped("config/gazebo/robot.sdf"))
    offered = {
        f"/{e.text}" for e in robot.iter() if e.tag.endswith("topic") and "truth" not in e.text
    }
    bridged = {
        entry["gz_topic_name"]
        for entry in yaml.safe_load(shipped("config/gazebo/bridge.yaml").read_bytes())
    }
    assert bridged - offered == {"/clock", "/dome/points", "/camera/camera_info"}


@needs_gazebo
def test_the_robot_goes_round_a_table_top_that_its_flat_lidar_misses_and_feels_a_bump(tmp_path):
    (file := tmp_path / "old.world").write_text(CLASSIC)
    session = Session(file, Pose(0, 0, 0))
    try:
        body = GazeboBody(session)
        assert not np.isfinite(body.scan().ranges).any()
        assert body.photograph().image.std() > 5
        for x, y in (1, 1.5), (2.5, 1.2), (2.7, 0), (0, 0), (2.7, 0):
            list(body.follow(body.route_to(Pose(x, y, 0)), math.pi))
        assert (body.pose.distance_to(np.array([2.7, 0])) < 0.3, body.collisions) == (True, 0)
        costmap = body.costmap()
        assert costmap.at(np.linspace((1.95, 0), (2.05, 0), 3)).max() == LETHAL
        assert costmap.at(body.pose.point) == FREE
        for _ in range(40):
            body._run(0.3, 0, 0.1)
        assert body.collisions
    finally:
        session.close()


@needs_gazebo
def test_a_start_inside_something_is_refused(tmp_path):
    (file := tmp_path / "old.world").write_text(CLASSIC)
    session = Session(file, Pose(1.5, 0, 0))
    with pytest.raises(ScoaError, match="starts inside something"):
        GazeboBody(session)
    session.close()
