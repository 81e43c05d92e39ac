"""Whoever answers on `scoa/reply`."""

import uuid
from collections.abc import Callable

from std_msgs.msg import String

from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Aside, Reply, addressed, meaning
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.base import Json, ScoaNode
from scoa_ros.nodes.waiting import Waiter

_UNATTENDED = 30.0
"""Seconds to wait when no speech node is there to report a silence."""
_ATTENDED = 300.0
"""Longer than any speech node takes, in case it has hung."""


class TopicPerson:
    def __init__(self, node: ScoaNode, waiter: Waiter, tell: Callable[[str], None]) -> None:
        self._node, self._waiter, self._tell = node, waiter, tell
        self._publish = node.json_publisher("scoa/question")
        self.open: str | None = None
        """The id of the question that awaits a reply."""
        self._replies: dict[str, str] = {}
        node.create_subscription(String, "scoa/reply", self._hear, 10)

    def ask(self, question: Question) -> Reply:
        return Reply(self._await(question.to_json()) or Reply.NONE)

    def hear_out(self, prompt: str) -> str:
        words = self._await(Question("room", prompt, Pose(0, 0, 0)).to_json() | {"open": True})
        return "" if words == Reply.NONE else words

    def _await(self, question: Json) -> str:
        node, self._question = self._node, question
        self._replies, self.open = {}, (identity := uuid.uuid4().hex[:12])
        self._put()
        try:
            if node.count_subscribers(node.resolve_topic_name("scoa/question")):
                attended = node.count_publishers(node.resolve_topic_name("scoa/spoken"))
                self._waiter.until(lambda: self._replies, _ATTENDED if attended else _UNATTENDED)
        finally:
            self.open = None
        return self._replies.get(identity, "")

    def _put(self) -> None:
        self._tell(f"Robot: {self._question['text']}")
        self._publish({"id": self.open, **self._question})

    def _hear(self, message: String) -> None:
        identity, words = addressed(message.data, self.open)
        reply = meaning(words)
        if reply is Reply.STOP:
            self._waiter.cancelled = "I was told to stop."
        elif reply is Aside.AGAIN:
            if identity and identity == self.open:
                self._put()
        elif identity and identity == self.open and self._question.get("open"):
            self._replies.setdefault(identity, words)
        elif isinstance(reply, Aside) or (reply is Reply.NONE and words != Reply.NONE):
            self._node.get_logger().warning(
                f"Ignored {message.data[:80]!r} on scoa/reply. Send yes, no, unsure, stop or none, "
                'as plain words or as {"id": ..., "reply": ...}.'
            )
        elif identity and identity == self.open:
            self._replies.setdefault(identity, reply)
