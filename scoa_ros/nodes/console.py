"""The console node: starts a search, prints it as it goes, and passes typed replies on."""

import io
import math
import shutil
import sys
import time
from functools import partial
from pathlib import Path

import cv2
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String
from std_srvs.srv import Trigger

from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Aside, Reply, meaning
from scoa_ros.errors import ScoaError
from scoa_ros.files import write_atomically
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode
from scoa_ros.nodes.waiting import poll
from scoa_ros.report.glimpse import in_characters, view_of

_SILENCE = 15.0
"""Seconds without a status, after which the policy node is taken to be gone."""


class ConsoleNode(ScoaNode):
    def __init__(
        self,
        target: str,
        topic: str = "target",
        *,
        keyboard: bool,
        start_up: float,
        view: Path | None = None,
    ) -> None:
        """`view` is a JPEG file for the view that the open question is about."""
        super().__init__("scoa_console")
        self.status: Json = {}
        self._heard_at, self._printed = 0.0, 0
        self._started = self._displaced = False
        self._before = self._search = self._shown = None
        self._open = False
        self._target = self.create_publisher(String, f"scoa/{topic}", 1)
        self._cancel = self.create_client(Trigger, "scoa/cancel")
        self._reply = self.json_publisher("scoa/reply")
        self.on_json("scoa/status", self._take_status, LATCHED)
        self.in_background(lambda: self._follow(target, start_up))
        if keyboard:
            # The policy node waits for a reply only if someone listens to its questions.
            self.on_json("scoa/question", self._show)
            self._jpeg, self._view = b"", view
            self.create_subscription(CompressedImage, "scoa/panorama", self._keep_picture, 2)
            self.in_background(self._type)

    @property
    def ended(self) -> bool:
        status = self.status
        return bool(self._search) and (status["search"], status["state"]) == (self._search, "idle")

    def finish(self) -> None:
        if self._started and not (self.ended or self._displaced):
            self._cancel.call_async(Trigger.Request())
            poll(lambda: self.ended or time.monotonic() - self._heard_at > 2, 10)

    def record(self) -> Json:
        """Of the search, once the node has stopped."""
        if not self.ended:
            raise KeyboardInterrupt
        return dict(self.status["record"])

    def ready(self) -> bool:
        eyes = self.count_publishers(self.resolve_topic_name("scoa/camera"))
        return bool(self.status and self._target.get_subscription_count() and eyes)

    def _follow(self, target: str, start_up: float) -> None:
        if not poll(self.ready, start_up):
            node = "panorama" if self.status else "policy"
            raise ScoaError(
                f"No {node} node is ready in the namespace {self.get_namespace()}. Launch it with "
                "the same ROS_DOMAIN_ID, and let its first download end."
            )
        if self.stopping.is_set():
            return
        self._before, self._started = self.status["search"], True
        self._target.publish(String(data=target))
        if not poll(lambda: self._search, _SILENCE):
            raise ScoaError("The policy node did not take the target. Read its log.")
        poll(
            lambda: self.ended or self._displaced or time.monotonic() - self._heard_at > _SILENCE,
            math.inf,
        )
        if self._displaced:
            raise ScoaError("Someone else has given the robot a new target.")
        if not self.ended:
            raise ScoaError("The policy node has gone silent. Read its log.")
        self.stopping.set()

    def _take_status(self, status: Json) -> None:
        self._heard_at = time.monotonic()
        if self._started and not self._search and status["search"] != self._before:
            self._search = status["search"]
        if self._search not in (None, status["search"]):
            self._displaced = not self.ended
            return
        if self._search:
            for event in status["events"][self._printed :]:
                print(event, file=sys.stderr, flush=True)
            self._printed = len(status["events"])
        self.status = status

    def _keep_picture(self, message: CompressedImage) -> None:
        self._jpeg = bytes(message.data)

    def _show(self, asked: Json) -> None:
        self._open, self._shown = bool(asked.get("open")), asked["id"]
        pointed = self._jpeg and Question.from_json(asked).points
        if (view := view_of(self._jpeg, asked["heading"]) if pointed else None) is None:
            if self._view:
                self._view.unlink(missing_ok=True)
            return
        if sys.stderr.isatty():
            print(in_characters(view, min(shutil.get_terminal_size().columns, 80)), file=sys.stderr)
        if self._view:
            write_atomically(self._view, cv2.imencode(".jpg", view[..., ::-1])[1].tobytes())

    def _has_shown(self, question: str) -> bool:
        return self._shown == question

    def _type(self) -> None:
        """At a terminal, a line answers the question that is open as it ends. From a pipe, each
        line waits for its question."""
        answered = None

        def asked() -> bool:
            return self.status.get("question") not in (None, answered)

        # Unbuffered, since Python cannot exit while a thread waits in a buffered read.
        for typed in (keyboard := io.FileIO(0, closefd=False)):
            if not keyboard.isatty():
                poll(asked, math.inf)
            question, reply = (
                self.status.get("question"),
                meaning(words := typed.decode(errors="replace")),
            )
            if question and poll(partial(self._has_shown, question), 2) and self._open:
                answered = question
                self._reply({"id": question, "reply": words})
            elif reply in (Reply.NONE, Aside.HESITATION):
                print("Type yes, no, unsure or stop.", file=sys.stderr)
            elif question or reply is Reply.STOP:
                answered = None if reply is Aside.AGAIN else question
                self._reply({"id": question, "reply": reply.value})
            else:
                print("No question is open.", file=sys.stderr)
