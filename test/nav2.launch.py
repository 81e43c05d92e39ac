"""Nav2 alone, so that a test can restart it."""

from launch.actions import OpaqueFunction

from launch import LaunchDescription
from scoa_ros.nodes.launching import nav2


def generate_launch_description():
    start = OpaqueFunction(function=lambda at: nav2(at.launch_configurations["namespace"]))
    return LaunchDescription([start])
