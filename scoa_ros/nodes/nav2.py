"""Nav2's two actions: the only way in which the robot is moved."""

import math
import time
import uuid
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from builtin_interfaces.msg import Duration
from rclpy.action import ActionClient
from unique_identifier_msgs.msg import UUID

from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode
from scoa_ros.nodes.cancelling import NAVIGATE, SPIN, Canceller
from scoa_ros.nodes.waiting import Waiter, poll
from scoa_ros.nodes.wire import NavigateToPose, Spin

_START_UP = 60.0
"""Seconds that Nav2 is given to appear and to become active."""
_SPIN_SECONDS = 20
_TAKEN_OVER = "Someone else has taken Nav2 over."


class Nav2:
    def __init__(self, node: ScoaNode, waiter: Waiter, announce: Callable[[], None]) -> None:
        """`announce` is called once `goal` is set and before it is sent, for the guard's sake."""
        self._node, self._waiter, self._announce = node, waiter, announce
        self._clients = {
            NAVIGATE: ActionClient(node, NavigateToPose, NAVIGATE),
            SPIN: ActionClient(node, Spin, SPIN),
        }
        self.goal: Json | None = None
        self._prefix = uuid.uuid4().bytes[:8]
        self._cancel_stranger = Canceller(node)
        self._strangers: set[bytes] = set()
        self._known_strangers: set[bytes] = set()
        node.create_subscription(GoalStatusArray, f"{NAVIGATE}/_action/status", self._note, LATCHED)

    def begin(self) -> None:
        """A search replaces a goal that was already running, and yields to any later one."""
        self._known_strangers = self._strangers
        for name, client in self._clients.items():
            if not self._waiter.until(client.server_is_ready, _START_UP):
                action = self._node.resolve_topic_name(name)
                raise ScoaError(f"Nav2 does not offer {action}. Start it, in this namespace.")
        # Our first goal is a spin, which would share the wheels with that one.
        cancelled = [self._cancel_stranger(NAVIGATE, goal) for goal in self._known_strangers]
        self._waiter.until(lambda: not (cancelled and self._strangers), 2)

    def drive(self, goal: Pose, frame: str, give_up: Callable[[], bool]) -> bool:
        request = NavigateToPose.Goal()
        request.pose.header.frame_id = frame  # With no stamp, Nav2 takes the latest transform.
        position, turn = request.pose.pose.position, request.pose.pose.orientation
        position.x, position.y = goal.x, goal.y
        turn.z, turn.w = math.sin(goal.yaw / 2), math.cos(goal.yaw / 2)
        return self._run(NAVIGATE, request, give_up, goal)

    def spin(self, angle: float, give_up: Callable[[], bool]) -> bool:
        request = Spin.Goal(target_yaw=angle, time_allowance=Duration(sec=_SPIN_SECONDS))
        return self._run(SPIN, request, give_up)

    def _note(self, message: GoalStatusArray) -> None:
        live = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING
        ids = (bytes(s.goal_info.goal_id.uuid) for s in message.status_list if s.status in live)
        self._strangers = {goal for goal in ids if not goal.startswith(self._prefix)}
        if self._strangers - self._known_strangers:
            self._known_strangers = self._strangers
            self._waiter.cancelled = self._waiter.cancelled or _TAKEN_OVER

    def _run(
        self, name: str, request: Any, give_up: Callable[[], bool], pose: Pose | None = None
    ) -> bool:
        """Whether it succeeded. However this ends, the goal is not left running."""
        deadline = time.monotonic() + _START_UP
        while not self._waiter.until(give_up, 0):
            if (status := self._attempt(name, request, give_up, pose)) is not None:
                if status == GoalStatus.STATUS_CANCELED:
                    raise CancelledError("Someone else cancelled my goal.")
                if status == GoalStatus.STATUS_ABORTED:
                    # A goal that displaces ours may show up a moment after ours has ended.
                    self._waiter.until(lambda: False, 0.3)
                return bool(status == GoalStatus.STATUS_SUCCEEDED)
            if time.monotonic() > deadline:
                raise ScoaError(f"Nav2 keeps rejecting {name}. Check that its nodes are active.")
            self._waiter.until(give_up, 0.5)
        return False

    def _attempt(
        self, name: str, request: Any, give_up: Callable[[], bool], pose: Pose | None
    ) -> int | None:
        """The goal's last status; None if it was not accepted."""
        client, identity = self._clients[name], self._prefix + uuid.uuid4().bytes[8:]
        if not client.server_is_ready():
            return None
        self.goal = {"action": name, "id": identity.hex(), "pose": pose}
        self._announce()
        sent, result = client.send_goal_async(request, goal_uuid=UUID(uuid=list(identity))), None
        try:
            self._waiter.until(sent.done, 5)
            if not (sent.done() and sent.result().accepted):
                return None
            result = ended = sent.result().get_result_async()
            self._waiter.until(
                lambda: ended.done() or give_up() or not client.server_is_ready(), math.inf
            )
            return int(ended.result().status if ended.done() else GoalStatus.STATUS_UNKNOWN)
        finally:
            if not (result and result.done()):
                sent.add_done_callback(_cancel)
                if poll(sent.done, 1) and sent.result().accepted:
                    poll((result or sent.result().get_result_async()).done, 1)
            self.goal = None


def _cancel(sent: Any) -> None:
    if sent.result().accepted:
        sent.result().cancel_goal_async()
