"""The loudspeaker and the microphone together. Either may be missing, or come and go."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.replies import Reply
from scoa_ros.errors import ScoaError
from scoa_ros.speech import voice
from scoa_ros.speech.listening import Listener, Utterance
from scoa_ros.speech.microphone import Microphone
from scoa_ros.speech.sound import RATE

_RETRY = 5.0
"""Seconds between tries of a missing microphone."""


class Audio:
    def __init__(
        self, *, speak: bool, recognizer: str, models: Path | None, warn: Callable[[str], None]
    ) -> None:
        """With no `recognizer` it never opens the microphone. Each warning is given once."""
        self._speak, self._recognizer, self._models, self._warn = speak, recognizer, models, warn
        self._warned: set[str] = set()
        self._microphone: Microphone | None = None
        self._listener: Listener | None = None
        self._tried = -math.inf
        self._pending: list[Utterance] = []

    @property
    def in_utterance(self) -> bool:
        return bool(self._microphone and self._listener and self._listener.in_utterance)

    def say(self, text: str, interrupted: Callable[[], bool]) -> bool:
        """False if it failed. Of what is said before the sentence ends, only "stop" is heard."""
        try:
            sound = voice.synthesise(text) if self._speak else None
            earlier = self.hear() + (self._listener.finish() if self._listener else [])
            self._pending = _stops(earlier)
            if sound is not None and not (self._pending or interrupted()):
                voice.play(sound, interrupted, begins=self._read)
                self._hear_through(sound, own_words=text)
        except ScoaError as error:
            self._complain(f"Questions are not spoken. {error}")
            return False
        return True

    def hear(self) -> list[Utterance]:
        """What has been said since the last call. It takes a few hundredths of a second."""
        self.open()
        heard, self._pending = self._pending, []
        if not (self._microphone and self._listener):
            time.sleep(0.03)
            return heard
        return heard + self._listener.hear(self._read())

    def open(self) -> None:
        if self._microphone or not self._recognizer or time.monotonic() - self._tried < _RETRY:
            return
        try:
            if not self._listener:
                Microphone().close()  # A robot that has none needs no recogniser.
                from scoa_ros.speech.recognisers import recogniser

                self._listener = Listener(
                    recogniser(self._recognizer, self._models, self._complain)
                )
            self._listener.reset()
            self._microphone = Microphone()
        except ScoaError as error:
            self._complain(f"Replies are not heard. {error} Typed ones still work.")
            self._tried = time.monotonic()

    def close(self) -> None:
        self._pending = []
        if self._microphone:
            self._microphone.close()
            self._microphone = None

    def _read(self) -> Floats:
        try:
            if self._microphone:
                return self._microphone.read()
        except ScoaError as error:
            self._complain(f"Replies are not heard. {error}")
            self._microphone = None
        return np.zeros(0, np.float32)

    def _hear_through(self, played: Floats, own_words: str) -> None:
        if not (self._microphone and self._listener):
            return
        from scoa_ros.speech import echo

        heard = self._read_up_to(np.zeros(0, np.float32), len(played) + round(echo.LATEST * RATE))
        start = echo.lag(heard, played)
        end = start + len(played)
        heard = self._read_up_to(heard, end + round(echo.RINGING * RATE))
        after = echo.after_ringing(heard[end:])
        during = echo.without_echo(heard, played, start)[: len(heard) - len(after)]
        over = self._listener.hear(during) + self._listener.finish()
        self._pending = [] if "stop" in own_words.lower() else _stops(over)
        self._pending += self._listener.hear(after)

    def _read_up_to(self, sound: Floats, length: int) -> Floats:
        while self._microphone and len(sound) < length:
            sound = np.concatenate([sound, self._read()])
        return np.pad(sound, (0, max(length - len(sound), 0)))

    def _complain(self, problem: str) -> None:
        if problem not in self._warned:
            self._warned.add(problem)
            self._warn(problem)


def _stops(utterances: list[Utterance]) -> list[Utterance]:
    return [utterance for utterance in utterances if utterance.meaning is Reply.STOP]
