"""What the launch files share. Each parameter of a launched node is also a launch argument."""

from collections.abc import Sequence
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

import yaml
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import ExecutableInPackage

from launch import LaunchContext, LaunchDescription
from scoa_ros.nodes import interfaces, parameters
from scoa_ros.perception.vocabulary import clean_name

_FIRST_DOWNLOAD = 1200
"""Seconds that `target` waits for the nodes."""
_LOOPBACK = {"ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
"""Humble reads the first, and later distributions either."""
_ROBOTS_OWN = {"fov_deg"} | {
    field.name
    for kind in parameters.ON_A_ROBOT.values()
    for field in fields(kind)
    if field.name.endswith("_topic")
}


def describe(nodes: Sequence[str], *, sandbox: str = "", **fixed: Any) -> LaunchDescription:
    """Nodes in a `sandbox` must never reach a real robot. They keep to this computer and to that
    namespace, which no argument changes. `fixed` are parameters that none changes either."""
    known = {field.name: field for name in nodes for field in fields(parameters.NODES[name])}

    if sandbox:
        known = {name: known[name] for name in known if name not in _ROBOTS_OWN | set(fixed)}

    def start(context: LaunchContext) -> list[Any]:
        given = dict(context.launch_configurations) | ({"namespace": sandbox} if sandbox else {})
        typed = {name: _typed(given[name], field) for name, field in known.items() if given[name]}
        file = given["params_file"]
        values = parameters.read_file(Path(file).expanduser()) if file else {}
        values |= parameters.of_all(typed, source="The launch command")
        if sandbox:
            values = {name: value for name, value in values.items() if name not in _ROBOTS_OWN}
        values |= fixed | {"use_sim_time": given["use_sim_time"].lower() == "true"}
        target = given["target"] and clean_name(given["target"])
        if "simulator" in nodes and target:
            values.setdefault("hidden", target)
        variables = interfaces.environment() | (_LOOPBACK if sandbox else {})
        actions = [
            Node(
                package="scoa_ros",
                executable=f"scoa_{name}",
                namespace=given["namespace"] or None,
                parameters=[{k: ParameterValue(v, value_type=type(v)) for k, v in values.items()}],
                ros_arguments=["--log-level", given["log_level"]],
                output="screen",
                additional_env=variables,
                on_exit=Shutdown(),
            )
            for name in [*nodes, "guard"]
            if name != "recorder" or values.get("record")
        ]
        if target:
            # Given once by a process of its own, so that no restarted node can replay it.
            options = [f"--wait={_FIRST_DOWNLOAD}", f"--namespace={given['namespace']}"]
            command = [ExecutableInPackage("scoa", "scoa_ros"), "find", *options, "--", target]
            actions.append(ExecuteProcess(cmd=command, output="own_log", additional_env=variables))
        return actions

    arguments = {
        "target": ("", "What to look for at once. With none, the robot waits for `scoa find`."),
        **({} if sandbox else {"namespace": ("", "The robot's.")}),
        "params_file": ("", "A copy of config/params.yaml. Launch arguments override it."),
        "use_sim_time": ("false", "Whether messages are stamped by /clock."),
        "log_level": ("info", "Of the nodes."),
    } | {
        name: ("", f"{field.metadata['about']} Unless set: {field.default!r}.")
        for name, field in known.items()
    }
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=about)
        for name, (default, about) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def _typed(text: str, field: Field) -> Any:
    return text if type(field.default) is str else yaml.safe_load(text)
