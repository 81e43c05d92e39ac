"""Saying a sentence aloud, and knowing whether it was said."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np
import soxr

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.speech.devices import sound_system
from scoa_ros.speech.sound import RATE, recording

_SYNTHESIS_SECONDS = 10


@lru_cache(maxsize=32)
def synthesise(text: str) -> Floats:
    """At `RATE`, with no silence at its end."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "speech.wav"
        command = [sys.executable, "-m", "scoa_ros.speech.synthesis", str(file)]
        try:
            subprocess.run(
                command,
                input=text.encode(),
                capture_output=True,
                timeout=_SYNTHESIS_SECONDS,
                check=True,
            )
            sound = np.concatenate(list(recording(file)))
            return sound[: np.flatnonzero(np.abs(sound) > 0.003)[-1]]
        except (subprocess.SubprocessError, ScoaError, IndexError) as error:
            raise ScoaError("pyttsx3 made no sound. Install espeak-ng.") from error


def play(sound: Floats, interrupted: Callable[[], bool]) -> None:
    """Returns when it is over. pyttsx3's own playback would hide a failure."""
    with sound_system("loudspeaker") as system:
        rate = system.query_devices(kind="output")["default_samplerate"]
        system.play(soxr.resample(sound, RATE, rate), rate)
        deadline = time.monotonic() + len(sound) / RATE + 3
        try:
            while system.get_stream().active and not interrupted():
                if time.monotonic() > deadline:
                    raise system.PortAudioError("playback stalled")
                time.sleep(0.01)
        finally:
            system.stop()
