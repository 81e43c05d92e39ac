"""The same nodes with the built-in simulator, on this computer only, in the namespace /scoa_sim."""

from launch import LaunchDescription
from scoa_ros.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    nodes = ["simulator", "panorama", "policy", "speech", "recorder"]
    return describe(nodes, sandbox="scoa_sim")
