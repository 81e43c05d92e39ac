"""Choosing a speech recogniser."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.speech.vosk import Vosk, english_model
from scoa_ros.speech.whisper import Whisper


class Recogniser(Protocol):
    def transcribe(self, sound: Floats) -> tuple[str, float]:
        """The words, and the confidence in the least sure of them, from 0 to 1."""


def recogniser(name: str, models: Path | None, warn: Callable[[str], None]) -> Recogniser:
    if name == "vosk":
        try:
            return Vosk(english_model(models))
        except ScoaError as error:
            warn(f"Listening with Whisper instead of Vosk. {error}")
    return Whisper(models)
