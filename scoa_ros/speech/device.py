"""Records from the default microphone, or plays on the default loudspeaker, through pipes.

It is a process of its own because PortAudio can hang when a device is unplugged, and never sees
one that is plugged in later. Sound crosses the pipes as float32 at `RATE`.
"""

import subprocess
import sys
import tempfile
from typing import Any

import numpy as np
import soxr

from scoa_ros.errors import ScoaError
from scoa_ros.speech.sound import BLOCK_SECONDS, RATE, converter


class Device:
    """The other end of that process. `name` is "microphone" or "loudspeaker"."""

    def __init__(self, name: str) -> None:
        self._name, self._log = name, tempfile.TemporaryFile()  # noqa: SIM115
        self.process: Any = subprocess.Popen(
            [sys.executable, "-m", "scoa_ros.speech.device", name],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
        )

    def close(self) -> None:
        with self.process, self._log:
            self.process.kill()

    def failure(self) -> ScoaError:
        """Closes it, and says why it did not work."""
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").splitlines()
        reason = next((line[2:] for line in lines if line.startswith("! ")), "it has stalled")
        self.close()
        fix = (
            "Install libportaudio2"
            if "library" in reason
            else "Plug one in and make it the default"
        )
        return ScoaError(f"No {self._name} works ({reason}). {fix}.")


def _record(system: Any) -> None:
    device = system.query_devices(kind="input")
    rate, out = device["default_samplerate"], sys.stdout.buffer
    # Later channels of an array carry the loudspeaker's signal, or nothing.
    channels, convert = min(device["max_input_channels"], 2), converter(rate)
    with system.InputStream(rate, channels=channels, latency=2 * BLOCK_SECONDS) as stream:
        while True:
            out.write(convert(stream.read(round(BLOCK_SECONDS * rate))[0]).tobytes())
            out.flush()


def _play(system: Any) -> None:
    rate = system.query_devices(kind="output")["default_samplerate"]
    sound = soxr.resample(np.frombuffer(sys.stdin.buffer.read(), np.float32), RATE, rate)
    with system.OutputStream(rate, channels=1, latency=0.1) as stream:
        print(flush=True)  # The sound begins now.
        stream.write(np.pad(sound, (0, round(0.1 * rate))))


if __name__ == "__main__":
    try:
        import sounddevice

        {"microphone": _record, "loudspeaker": _play}[sys.argv[1]](sounddevice)
    except Exception as error:
        sys.exit(f"\n! {error}")
