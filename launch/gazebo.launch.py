"""The nodes with Gazebo, its bridge, SLAM and Nav2, on this computer only, in /scoa_gazebo."""

from launch import LaunchDescription
from scoa_ros.nodes.gazebo_launching import ARGUMENTS, gazebo
from scoa_ros.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    nodes = ["panorama", "policy", "speech", "recorder"]
    return describe(nodes, sandbox="scoa_gazebo", beside=gazebo, arguments=ARGUMENTS)
