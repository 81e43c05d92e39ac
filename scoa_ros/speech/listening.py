"""From a stream of sound to what each utterance in it means."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.replies import Aside, Reply, meaning
from scoa_ros.speech.activity import FRAME, Activity
from scoa_ros.speech.recognisers import Recogniser

# Lengths, in frames of 32 ms.
_LEAD_IN = 10
_PAUSE = 3
"""After this much quiet it transcribes, so as to have the words ready if that was the end."""
_END = 14
_SHORT, _LONGEST = 80, 190
"""Only a short utterance is transcribed early, and of a long one only the start."""
_APART = 45
"""An utterance that follows other talk sooner than this is part of that talk."""
_BEGINS, _GOES_ON = 0.5, 0.35
"""Chances of speech."""
_SURE, _SURE_OF_STOP = 0.4, 0.15


@dataclass(frozen=True)
class Utterance:
    text: str
    meaning: Reply | Aside
    """`Reply.NONE` if it was unclear, or no reply."""


class Listener:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._activity = recogniser, Activity()
        self.reset()

    def reset(self) -> None:
        """Forgets all that it has heard."""
        self._activity.reset()
        self._spare = np.zeros(0, np.float32)
        self._lead_in: deque[Floats] = deque(maxlen=_LEAD_IN)
        self._frames: list[Floats] = []
        self._words: tuple[str, float] | None = None
        self._quiet, self._in_talk = 0, False

    @property
    def in_utterance(self) -> bool:
        return bool(self._frames)

    def hear(self, sound: Floats) -> list[Utterance]:
        """The utterances that end within this much more sound."""
        sound = np.concatenate([self._spare, sound], dtype=np.float32)
        frames, self._spare = np.split(sound, [len(sound) - len(sound) % FRAME])
        return [said for frame in frames.reshape(-1, FRAME) if (said := self._step(frame))]

    def finish(self) -> list[Utterance]:
        """Ends any utterance here, as if silence followed."""
        said = self._conclude() if self._frames else None
        self.reset()
        return [said] if said else []

    def _step(self, frame: Floats) -> Utterance | None:
        speech = self._activity(frame) > (_GOES_ON if self._frames else _BEGINS)
        self._quiet = 0 if speech else self._quiet + 1
        if not self._frames:
            self._in_talk &= self._quiet < _APART
            self._lead_in.append(frame)
            if speech:
                self._frames = list(self._lead_in)
                self._lead_in.clear()
            return None
        if len(self._frames) < _LONGEST:
            self._frames.append(frame)
        if speech:
            self._words = None
        elif self._quiet == _PAUSE and len(self._frames) < _SHORT:
            self._words = self._transcribe()
        return self._conclude() if self._quiet >= _END else None

    def _transcribe(self) -> tuple[str, float]:
        return self._recogniser.transcribe(np.concatenate(self._frames))

    def _conclude(self) -> Utterance | None:
        text, confidence = self._words or self._transcribe()
        found, cut = meaning(text), len(self._frames) >= _LONGEST
        if found is Reply.STOP:
            understood = confidence >= _SURE_OF_STOP
        else:
            understood = confidence >= _SURE and not (cut or self._in_talk)
        self._in_talk = cut or (found is Reply.NONE and len(text.split()) > 2)
        self._frames, self._words = [], None
        return Utterance(text + " ..." * cut, found if understood else Reply.NONE) if text else None
