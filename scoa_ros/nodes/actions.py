"""Nav2's two actions, served by a make-believe robot."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from scoa_ros.geometry.pose import Pose
from scoa_ros.messages.spatial import frame_of, pose_of
from scoa_ros.nodes.base import ScoaNode
from scoa_ros.nodes.cancelling import NAVIGATE, SPIN
from scoa_ros.nodes.wire import NavigateToPose, Spin

Move = Iterable[None] | None
"""Goes a stretch at each iteration; None for a move that cannot be made."""


class Actions:
    def __init__(
        self, node: ScoaNode, drive: Callable[[Pose], Move], spin: Callable[[float], Move]
    ) -> None:
        self._node = node
        self._move: tuple[Any, Iterator[None], Future] | None = None

        def navigate(request: NavigateToPose.Goal) -> Move:
            return drive(pose_of(request.pose.pose)) if frame_of(request.pose) == "map" else None

        self.servers = [
            self._serve(NavigateToPose, NAVIGATE, navigate),
            self._serve(Spin, SPIN, lambda request: spin(request.target_yaw)),
        ]

    def tick(self, publish: Callable[[bool], None], *, advance: bool = True) -> None:
        """Goes a stretch further. `publish` is told whether the move goes on, before any result."""
        if not self._move:
            publish(False)
            return
        goal, stretches, _ = self._move
        cancelled = goal.is_cancel_requested
        moving = not cancelled and not (advance and next(stretches, True))
        publish(moving)
        if not moving:
            self._end(lambda goal: goal.canceled() if cancelled else goal.succeed())

    def _serve(self, kind: Any, name: str, begin: Callable[[Any], Move]) -> ActionServer:
        async def execute(goal: Any) -> Any:
            self._end(lambda goal: goal.abort())
            if (stretches := begin(goal.request)) is None:
                goal.abort()
            else:
                self._move = goal, iter(stretches), (ended := Future(executor=self._node.executor))
                await ended
            return kind.Result()

        return ActionServer(
            self._node, kind, name, execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )

    def _end(self, verdict: Callable[[Any], None]) -> None:
        if self._move:
            (goal, _, ended), self._move = self._move, None
            verdict(goal)
            ended.set_result(None)
