"""The same nodes with the built-in simulator, on this computer only and in the namespace /sim."""

from launch import LaunchDescription
from scoa_ros.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    # Humble reads the first, and later distributions either.
    loopback = {"ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    nodes = ["simulator", "panorama", "policy", "speech"]
    return describe(nodes, namespace="sim", variables=loopback)
