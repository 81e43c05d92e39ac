"""The guard node: cancels a goal that the policy node has stopped vouching for.

A Nav2 goal outlives the process that sent it, so this runs in a process of its own, beside Nav2.
"""

import time

from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.cancelling import ACTIONS, Canceller
from scoa_ros.nodes.waiting import poll

PATIENCE = 2.0
"""Seconds. The policy node names its goal four times a second."""


class GuardNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_guard")
        self._cancel = Canceller(self)
        self._goals: dict[tuple[str, bytes], tuple[float, str]] = {}
        self.on_json("scoa/status", self._note, LATCHED)
        self.every(0.2, self._cancel_orphans)

    def finish(self) -> None:
        """A launch that shuts down because the policy node died must not leave its goal."""
        requests = [self._cancel(*goal) for goal in list(self._goals)]
        poll(lambda: all(request.done() for request in requests), 1)

    def _note(self, status: Json) -> None:
        search, goal = status["search"], status["goal"]
        # The search that sent a goal has seen it to its end once it names it no more.
        self._goals = {key: seen for key, seen in self._goals.items() if seen[1] != search}
        if goal and goal["action"] in ACTIONS and any(identity := bytes.fromhex(goal["id"])):
            self._goals[goal["action"], identity] = time.monotonic(), search

    def _cancel_orphans(self) -> None:
        for (action, identity), (seen, _) in list(self._goals.items()):
            if time.monotonic() - seen > PATIENCE:
                self.get_logger().warning(f"The policy node is silent. Cancelling its {action}.")
                self._cancel(action, identity)
                del self._goals[action, identity]


def run() -> None:
    main(GuardNode)


if __name__ == "__main__":
    run()
