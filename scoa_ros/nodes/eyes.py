"""The policy node's end of its exchange with the panorama node."""

import math
import time
import uuid
from collections.abc import Callable

from sensor_msgs.msg import CompressedImage

from scoa_ros.errors import ScoaError
from scoa_ros.nodes.base import Json, ScoaNode
from scoa_ros.nodes.waiting import Waiter
from scoa_ros.perception.sighting import Observation, Sighting

GLANCE_SECONDS, _ANSWER_SECONDS = 5.0, 120


class Eyes:
    def __init__(self, node: ScoaNode, waiter: Waiter, recover: Callable[[str], None]) -> None:
        """`recover` sits out a gap in the sensors, if there is one."""
        self._waiter, self._recover = waiter, recover
        self._request = node.json_publisher("scoa/look")
        self._heard_at = -math.inf
        self._latest: dict[str, Json] = {"looked": {}, "views": {}, "camera": {}, "glance": {}}
        self._jpeg = b""
        self.forget()
        for name in self._latest:
            node.on_json(f"scoa/{name}", lambda content, name=name: self._keep(name, content))  # type: ignore[misc]
        node.create_subscription(CompressedImage, "scoa/panorama", self._keep_picture, 2)

    def problem(self, patience: float) -> str:
        if time.monotonic() - self._heard_at > patience:
            return "The panorama node is not answering. Check that it runs, and read its log."
        return str(self._latest["camera"].get("problem", ""))

    def capture(self, target: str, step: int, *, after: float) -> tuple[float, float, float]:
        """Keeps each camera's first frame after a stamp. Gives the radians of horizon in the
        narrowest and in the widest gap between them, and the heading of the first."""
        answer = self._ask({"target": target, "step": step, "after": after})
        return answer["sweep"], answer["gap"], answer["facing"]

    def finish(self, target: str) -> Observation:
        """In the odometry frame."""
        self._jpeg = b""
        identity = self._ask({"target": target, "finish": True})["id"]
        if not self._waiter.until(lambda: self._jpeg and self._has("views", identity), 10):
            raise ScoaError("A panorama was lost on its way to the policy. Check the network.")
        return Observation.from_json(self._latest["views"], self._jpeg)

    def recall(self, seen: Observation, target: str) -> list[Sighting]:
        answer = self._ask({"target": target, "recall": seen.to_json(with_picture=True)})
        return [Sighting(**sighting) for sighting in answer["sightings"]]

    def glance(self, target: str) -> None:
        """Asks what is ahead, and does not wait. No frame may be fit for it."""
        self._glance = uuid.uuid4().hex, time.monotonic()
        self._request({"id": self._glance[0], "target": target, "glance": True})

    @property
    def glancing(self) -> bool:
        return time.monotonic() - self._glance[1] < GLANCE_SECONDS

    def glanced(self) -> tuple[Observation, float] | None:
        """Once: what it saw, in the odometry frame, and the stamp of that."""
        if not (self.glancing and self._has("glance", self._glance[0])):
            return None
        self.forget()
        answer = self._latest["glance"]
        return (Observation.from_json(answer), answer["turn"]["ended"]) if answer["turn"] else None

    def forget(self) -> None:
        self._glance = "", -math.inf

    def _ask(self, request: Json) -> Json:
        request["id"] = uuid.uuid4().hex
        for _ in range(_ANSWER_SECONDS):
            self._request(request)
            if not self._waiter.until(lambda: self._has("looked", request["id"]), 1):
                self._recover("")
            elif not (answer := self._latest["looked"]).get("problem"):
                return answer
            elif answer.get("passing"):
                self._recover(answer["problem"])
                request["id"] = uuid.uuid4().hex
            else:
                raise ScoaError(answer["problem"])
        raise ScoaError(f"The panorama node gave no answer in {_ANSWER_SECONDS} s. Read its log.")

    def _has(self, name: str, identity: str) -> bool:
        return self._latest[name].get("id") == identity

    def _keep(self, name: str, content: Json) -> None:
        self._latest[name], self._heard_at = content, time.monotonic()

    def _keep_picture(self, message: CompressedImage) -> None:
        self._jpeg = bytes(message.data)
