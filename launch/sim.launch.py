"""The same nodes with the built-in simulator, on this computer only, in the namespace /scoa_sim."""

from launch import LaunchDescription
from scoa_ros.nodes.launching import describe, nav2


def generate_launch_description() -> LaunchDescription:
    return describe(
        ["simulator", "panorama", "policy", "speech", "recorder"],
        sandbox="scoa_sim",
        beside=lambda values, given: nav2(given["namespace"]) if values.get("nav2") else [],
    )
