"""The speech node: says each question aloud, and reports a silence as the reply `none`."""

import queue
from collections.abc import Callable

from scoa_ros.errors import ScoaError
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, main
from scoa_ros.nodes.waiting import poll
from scoa_ros.speech.voice import say


class SpeechNode(ScoaNode):
    def __init__(self) -> None:
        super().__init__("scoa_speech")
        self._settings = self.read_parameters(parameters.Speech)
        self._lines: queue.Queue[Json] = queue.Queue()
        self._searching = False
        self._complaint = ""
        self._reply = self.json_publisher("scoa/reply")
        self._spoken = self.json_publisher("scoa/spoken")
        self.on_json("scoa/question", self._take_question)
        self.on_json("scoa/status", self._take_status, LATCHED)
        self.in_background(self._talk)

    def _take_question(self, question: Json) -> None:
        self._lines.put(question | {"id": question["id"], "text": str(question["text"])})

    def _take_status(self, status: Json) -> None:
        if status["state"] == "searching":
            self._searching = True
        elif self._searching:
            self._searching = False
            self._lines.put({"id": None, "text": status["record"]["reason"]})

    def _talk(self) -> None:
        while True:
            line = self._lines.get()
            self._say(line["text"], self._superseded)
            if line["id"] and not self._superseded():
                self._spoken(line)
                if not poll(self._superseded, self._settings.reply_timeout):
                    self._reply({"id": line["id"], "reply": "none"})

    def _superseded(self) -> bool:
        return not self._lines.empty()

    def _say(self, text: str, interrupted: Callable[[], bool]) -> None:
        try:
            if self._settings.speak:
                say(text, interrupted)
        except ScoaError as error:
            if str(error) != self._complaint:
                self.get_logger().warning(f"Questions are not spoken. {error}")
            self._complaint = str(error)


def run() -> None:
    main(SpeechNode)


if __name__ == "__main__":
    run()
