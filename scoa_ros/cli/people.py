"""Who answers when there is no ROS in between."""

import sys
from pathlib import Path

from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Nobody, Person, Reply, meaning

_VOICE_TIMEOUT = 10.0


class Typist:
    def ask(self, question: Question) -> Reply:
        print(f"\n{question.text}", file=sys.stderr)
        for line in sys.stdin.buffer:
            reply = meaning(line.decode(errors="replace"))
            if isinstance(reply, Reply) and reply is not Reply.NONE:
                return reply
            print(f"{question.text} Type yes, no, unsure or stop.", file=sys.stderr)
        return Reply.NONE

    def hear_out(self, prompt: str) -> str:
        print(f"\n{prompt}", file=sys.stderr)
        return sys.stdin.buffer.readline().decode(errors="replace")


class Speaker:
    def __init__(self, models: Path | None) -> None:
        from scoa_ros.speech.audio import Audio

        self._audio = Audio(speak=True, recognizer="vosk", models=models, warn=print)

    def ask(self, question: Question) -> Reply:
        from scoa_ros.speech.conversation import ask

        print(f"\n{question.text}", file=sys.stderr)
        try:
            return ask(self._audio, question.text, timeout=_VOICE_TIMEOUT, closed=lambda: False)
        finally:
            self._audio.close()

    def hear_out(self, prompt: str) -> str:
        from scoa_ros.speech.conversation import hear_out

        print(f"\n{prompt}", file=sys.stderr)
        try:
            return hear_out(self._audio, prompt, timeout=_VOICE_TIMEOUT, closed=lambda: False)
        finally:
            self._audio.close()

    def tell(self, text: str) -> None:
        self._audio.say(text, lambda: False)
        self._audio.close()


def person_named(who: str, models: Path | None) -> Person:
    return Typist() if who == "keyboard" else Speaker(models) if who == "voice" else Nobody()
