"""What `gazebo.launch.py` starts beside our nodes."""

import atexit
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from launch.actions import ExecuteProcess, Shutdown
from launch_ros.actions import Node

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.nodes import parameters
from scoa_ros.nodes.launching import confined, is_true, nav2
from scoa_ros.sim.gazebo.session import private_network
from scoa_ros.sim.gazebo.world import prepare, setting_of

_PLACE = {
    field.name: (str(field.default), field.metadata["about"])
    for field in fields(parameters.Gazebo)
    if field.name != "person"
}
ARGUMENTS = _PLACE | {
    "gui": ("false", "Whether to open Gazebo's window."),
    "rviz": ("true", "Whether to show the search in RViz."),
    "use_sim_time": ("true", "Whether messages are stamped by /clock."),
    "stale_after": ("10", "Seconds of silence that stop the robot. Gazebo may run slowly."),
}
_MOUNTS = {"lidar_link": 0.2, "dome_link": 0.55, "camera_link": 0.9}
"""Heights, as in config/gazebo/robot.sdf."""


def gazebo(_: Mapping[str, Any], given: Mapping[str, str]) -> list[Any]:
    if not shutil.which("gz"):
        raise ScoaError("Gazebo is not installed. Install ros_gz, or use `scoa demo --gazebo`.")
    words = parameters.of_launch({name: given[name] for name in _PLACE})
    settings, space = parameters.Gazebo(**words), given["namespace"]
    start, hidden = parameters.pose_in(settings.start), settings.hidden or given["target"]
    place, start, _episode = setting_of(settings.world, start, settings.house, hidden)
    atexit.register((scratch := tempfile.TemporaryDirectory(prefix="scoa-")).cleanup)
    world, variables = prepare(place, start, Path(scratch.name), real_time=True)
    variables |= private_network()
    windows = [] if is_true(given, "gui") else ["-s", "--headless-rendering"]

    def node(package: str, executable: str, *settings: Any, **more: Any) -> Node:
        return Node(
            package=package,
            executable=executable,
            namespace=space,
            parameters=[{"use_sim_time": True}, *settings],
            remappings=confined(space, "tf", "tf_static", "clock", "map", "map_metadata"),
            additional_env=variables,
            **more,
        )

    bridged = {"config_file": str(shipped("config/gazebo/bridge.yaml"))}
    slam = {"autostart": True, "node_names": ["slam_toolbox"], "bond_timeout": 0.0}
    return [
        ExecuteProcess(
            cmd=["gz", "sim", "-r", *windows, str(world)],
            additional_env=variables,
            output="screen",
            on_exit=Shutdown(),
        ),
        node("ros_gz_bridge", "parameter_bridge", bridged),
        *(
            node(
                "tf2_ros",
                "static_transform_publisher",
                arguments=["--z", str(z), "--frame-id", "base_link", "--child-frame-id", frame],
            )
            for frame, z in _MOUNTS.items()
        ),
        node(
            "slam_toolbox",
            "async_slam_toolbox_node",
            str(shipped("config/gazebo/slam.yaml")),
            name="slam_toolbox",
        ),
        node("nav2_lifecycle_manager", "lifecycle_manager", slam, name="slam_manager"),
        *nav2(space),
    ]
