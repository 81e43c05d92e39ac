"""What the launch files share. Each parameter of a launched node is also a launch argument."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import ExecutableInPackage

from launch import LaunchContext, LaunchDescription
from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.nodes import interfaces, parameters
from scoa_ros.perception.vocabulary import clean_name

Beside = Callable[[Mapping[str, Any], Mapping[str, str]], list[Any]]
"""Gives other programs to start, from the nodes' parameters and the launch's arguments."""

_FIRST_DOWNLOAD = 1200
"""Seconds that `target` waits for the nodes."""
_LOOPBACK = {"ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
"""Humble reads the first, and later distributions either."""
_ROBOTS_OWN = {"fov_deg"} | {
    field.name
    for kind in parameters.ON_A_ROBOT.values()
    for field in fields(kind)
    if field.name.endswith(("_topic", "_frame"))
}
_NAV2 = {
    "planner_server": "nav2_planner",
    "controller_server": "nav2_controller",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}


def describe(
    nodes: Sequence[str],
    *,
    sandbox: str = "",
    beside: Beside = lambda values, given: [],
    arguments: Mapping[str, tuple[str, str]] | None = None,
    **fixed: Any,
) -> LaunchDescription:
    """Nodes in a `sandbox` must never reach a real robot. They keep to this computer and to that
    namespace, which no argument changes. `fixed` are parameters that none changes either.
    `arguments` are more of them, or other defaults, each with its description."""
    known = {field.name: field for name in nodes for field in fields(parameters.NODES[name])}
    if sandbox:
        known = {name: known[name] for name in known if name not in _ROBOTS_OWN | set(fixed)}

    def start(context: LaunchContext) -> list[Any]:
        given = dict(context.launch_configurations) | ({"namespace": sandbox} if sandbox else {})
        values = parameters.of_launch({name: given[name] for name in ["params_file", *known]})
        if sandbox:
            values = {name: value for name, value in values.items() if name not in _ROBOTS_OWN}
        values |= fixed | {"use_sim_time": is_true(given, "use_sim_time")}
        target = given["target"] and clean_name(given["target"])
        if "simulator" in nodes and target:
            values.setdefault("hidden", target)
        here = given["nodes"].replace(",", " ").split() if given.get("nodes") else nodes
        if unknown := set(here) - {*nodes, "guard"}:
            raise ScoaError(f"No node is named {unknown.pop()}. These are: {', '.join(nodes)}.")
        interfaces.load()
        space = given["namespace"]
        actions = [SetEnvironmentVariable(*pair) for pair in _LOOPBACK.items() if sandbox]
        actions += [
            Node(
                package="scoa_ros",
                executable=f"scoa_{name}",
                namespace=space or None,
                parameters=[{k: ParameterValue(v, value_type=type(v)) for k, v in values.items()}],
                remappings=confined(space, "diagnostics", "clock") if sandbox else None,
                ros_arguments=["--log-level", given["log_level"]],
                output="screen",
                on_exit=Shutdown(),
            )
            for name in dict.fromkeys([*here, "guard"])
            if name != "recorder" or values.get("record")
        ]
        if is_true(given, "rviz"):
            actions.append(
                Node(
                    package="rviz2",
                    executable="rviz2",
                    namespace=space or None,
                    arguments=["-d", str(shipped("config/scoa.rviz"))],
                    parameters=[{"use_sim_time": values["use_sim_time"] or bool(sandbox)}],
                    remappings=confined(space, "tf", "tf_static", *["clock"] * bool(sandbox)),
                )
            )
        if target:
            # Given once by a process of its own, so that no restarted node can replay it.
            options = [f"--wait={_FIRST_DOWNLOAD}", f"--namespace={space}"]
            command = [ExecutableInPackage("scoa", "scoa_ros"), "find", *options, "--", target]
            actions.append(ExecuteProcess(cmd=command, output="own_log"))
        return actions + beside(values, given)

    common = {
        "target": ("", "What to look for at once. With none, the robot waits for `scoa find`."),
        "params_file": ("", "A copy of config/params.yaml. Launch arguments override it."),
        "use_sim_time": ("false", "Whether messages are stamped by /clock."),
        "log_level": ("info", "Of the nodes."),
        "rviz": ("false", "Whether to show the search in RViz."),
    }
    if not sandbox:
        common["namespace"] = "", "The robot's."
        common["nodes"] = (
            "",
            f"Those to run on this computer, of {','.join(nodes)}. Unless set: all.",
        )
    for name, field in known.items():
        common[name] = "", f"{field.metadata['about']} Unless set: {field.default!r}."
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=about)
        for name, (default, about) in (common | dict(arguments or {})).items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])


def confined(namespace: str, *topics: str) -> list[tuple[str, str]]:
    """Remappings that move global topics into a namespace."""
    return [
        (f"/{topic}", f"/{namespace.strip('/')}/{topic}".replace("//", "/")) for topic in topics
    ]


def nav2(namespace: str) -> list[Node]:
    """The least of Nav2 that drives our simulated robots."""
    topics = confined(namespace, "tf", "tf_static", "clock", "map", "points", "diagnostics")
    shared = {"namespace": namespace, "remappings": topics, "output": "screen"}
    settings = [str(shipped("config/nav2.yaml"))]
    manager = {"autostart": True, "node_names": list(_NAV2), "bond_timeout": 20.0}
    return [
        *(
            Node(package=p, executable=name, parameters=settings, **shared)
            for name, p in _NAV2.items()
        ),
        Node(
            package="nav2_lifecycle_manager",
            executable="lifecycle_manager",
            parameters=[manager],
            **shared,
        ),
    ]


def is_true(given: Mapping[str, str], name: str) -> bool:
    if (word := given[name].lower()) not in ("true", "false", "1", "0"):
        raise ScoaError(f"The launch command has {name} = {given[name]!r}. Make it true or false.")
    return word in ("true", "1")
