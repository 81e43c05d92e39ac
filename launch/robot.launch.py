"""The nodes for a robot that already runs Nav2."""

from launch import LaunchDescription
from scoa_ros.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(["panorama", "policy", "speech", "recorder"])
