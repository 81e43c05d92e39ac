"""Saying a sentence aloud, and knowing whether it was said."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import soundfile
import soxr

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.speech.devices import sound_system

_SYNTHESIS_SECONDS = 10


def synthesise(text: str) -> tuple[Floats, int]:
    """Mono samples and their rate."""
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
            samples, rate = soundfile.read(file, dtype="float32")
        except (subprocess.SubprocessError, soundfile.SoundFileError) as error:
            raise ScoaError("pyttsx3 made no sound. Install espeak-ng.") from error
    return samples, rate


def say(text: str, interrupted: Callable[[], bool]) -> None:
    """Returns when the sentence is over. pyttsx3's own playback would hide a failure."""
    with sound_system("loudspeaker") as sound:
        rate = sound.query_devices(kind="output")["default_samplerate"]
        samples = soxr.resample(*synthesise(text), rate)
        if interrupted():
            return
        sound.play(samples, rate)
        deadline = time.monotonic() + len(samples) / rate + 3
        try:
            while sound.get_stream().active and not interrupted():
                if time.monotonic() > deadline:
                    raise sound.PortAudioError("playback stalled")
                time.sleep(0.01)
        finally:
            sound.stop()
