"""Saying a sentence aloud, and knowing whether it was said."""

import io
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.speech.device import Device
from scoa_ros.speech.sound import RATE, recording

_SYNTHESIS_SECONDS, _PATIENCE = 10, 4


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


def play(sound: Floats, interrupted: Callable[[], bool], begins: Callable[[], object]) -> None:
    """Returns when it is over. pyttsx3's own playback would hide a failure."""
    device = Device("loudspeaker")
    with suppress(BrokenPipeError), io.BufferedWriter(device.process.stdin) as pipe:
        pipe.write(sound.tobytes())
    if select.select([device.process.stdout], [], [], _PATIENCE)[0]:
        begins()
    deadline = time.monotonic() + len(sound) / RATE + _PATIENCE
    while device.process.poll() is None and not interrupted() and time.monotonic() < deadline:
        time.sleep(0.01)
    if device.process.poll() or time.monotonic() >= deadline:
        raise device.failure()
    device.close()
