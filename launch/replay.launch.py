"""Plays a rosbag into the live nodes, on this computer only and in the namespace /scoa_replay.

The player node stands in for Nav2 there, so no goal reaches a real robot.
"""

from launch import LaunchDescription
from scoa_ros.nodes.launching import describe


def generate_launch_description() -> LaunchDescription:
    nodes = ["player", "panorama", "policy", "speech"]
    # The recording goes its own way, whatever the goal.
    limits = {"max_failed_goals": 10**6, "time_limit": 86400.0, "radius": 200.0}
    return describe(nodes, sandbox="scoa_replay", stale_after=30.0, **limits)
