"""Cancelling a Nav2 goal by its id, whoever sent it."""

from action_msgs.srv import CancelGoal
from rclpy.task import Future

from scoa_ros.nodes.base import ScoaNode

ACTIONS = NAVIGATE, SPIN = "navigate_to_pose", "spin"


class Canceller:
    def __init__(self, node: ScoaNode) -> None:
        self._clients = {
            action: node.create_client(CancelGoal, f"{action}/_action/cancel_goal")
            for action in ACTIONS
        }

    def __call__(self, action: str, identity: bytes) -> Future:
        request = CancelGoal.Request()
        request.goal_info.goal_id.uuid = list(identity)
        return self._clients[action].call_async(request)
