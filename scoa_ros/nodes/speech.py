"""The speech node: says each question, hears the reply, and reports a silence as `none`."""

import queue
from pathlib import Path

from std_msgs.msg import String

from scoa_ros.dialogue.replies import Reply
from scoa_ros.guide.lexicon import terms
from scoa_ros.guide.requests import Request
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.speech.audio import Audio
from scoa_ros.speech.conversation import ask, calls_the_robot, hear_out, requested, rest_of_talk


class SpeechNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_speech")
        self._settings = settings = self.read_parameters(parameters.Speech)
        self._audio = Audio(
            speak=settings.speak,
            recognizer=settings.recognizer if settings.listen else "",
            models=Path(settings.models) if settings.models else None,
            warn=lambda problem: self.get_logger().warning(problem),
        )
        self._audio.open()  # Loads the recogniser before any question depends on it.
        self._lines: queue.Queue[Json] = queue.Queue()
        self._searching = False
        self._open = self._closed = None
        self._reply = self.json_publisher("scoa/reply")
        self._spoken = self.json_publisher("scoa/spoken")
        self._target = self.create_publisher(String, "scoa/target", 1)
        self._guide = self.create_publisher(String, "scoa/guide", 1)
        self.on_json("scoa/question", self._take_question)
        self.on_json("scoa/status", self._take_status, LATCHED)
        self._worker = self.in_background(self._talk)

    def finish(self) -> None:
        self._worker.join(4)

    def _take_question(self, question: Json) -> None:
        self._lines.put(question | {"id": question["id"], "text": str(question["text"])})

    def _take_status(self, status: Json) -> None:
        if self._open not in (None, status["question"]):
            self._closed = self._open
        self._open = status["question"]
        if self._searching and status["state"] == "idle":
            self._lines.put({"id": None, "text": status["record"]["reason"]})
        self._searching = status["state"] == "searching"

    def _superseded(self) -> bool:
        return self.stopping.is_set() or not self._lines.empty()

    def _talk(self) -> None:
        # A search's result is still said if the node is stopped just as it comes.
        while not (self.stopping.is_set() and self._lines.empty()):
            if not self._lines.empty():
                self._put(self._lines.get())
            elif self._searching or self._settings.spoken_requests:
                self._overhear()
            else:
                self._audio.close()
                self.stopping.wait(0.1)
        self._audio.close()

    def _put(self, line: Json) -> None:
        if not line["id"]:
            self._audio.say(line["text"], lambda: not self._lines.empty())
            return

        def closed() -> bool:
            return self._superseded() or self._closed == line["id"]

        timeout = self._settings.reply_timeout
        reply = (hear_out if line.get("open") else ask)(
            self._audio,
            line["text"],
            timeout=timeout,
            closed=closed,
            spoken=lambda: self._spoken(line),
        )
        if reply == Reply.STOP or not closed():
            self._reply({"id": line["id"], "reply": reply})

    def _overhear(self) -> None:
        for utterance in self._audio.hear():
            reply = utterance.meaning
            if self._settings.spoken_requests and reply is not Reply.STOP:
                reply = self._take_request(utterance.text)
            if reply is Reply.STOP:
                self._reply({"id": None, "reply": reply.value})

    def _take_request(self, words: str) -> Reply:
        """Whatever would move the robot, or end its search, needs a yes first."""
        timeout, job = self._settings.reply_timeout, self._target
        lost = (request := Request.of(words)).destination and terms(request.description)
        if (target := requested(words)) and not lost:
            words, check = target, f"Shall I look for the {target}?"
        elif calls_the_robot(words):
            words, job = rest_of_talk(self._audio, [words], timeout, self._superseded), self._guide
            if words == Reply.STOP:
                return Reply.STOP
            if not ((request := Request.of(words)).come or request.destination):
                return Reply.NONE
            check = "Shall I come to you?" if request.come else "Shall I guide you?"
        else:
            return Reply.NONE
        if (
            reply := ask(self._audio, check, timeout=timeout, closed=self._superseded)
        ) is Reply.YES:
            job.publish(String(data=words))
        return reply


def run() -> None:
    main(SpeechNode)


if __name__ == "__main__":
    run()
