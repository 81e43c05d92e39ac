"""The default microphone, at its own rate and channel count."""

import queue
from contextlib import suppress

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.speech.devices import sound_system
from scoa_ros.speech.sound import BLOCK_SECONDS, converter

_BACKLOG = 1000
"""Blocks: half a minute."""
_UNPLUGGED = 3.0
"""Seconds without a block."""


class Microphone:
    def __init__(self) -> None:
        self._blocks: queue.Queue[Floats] = queue.Queue(_BACKLOG)
        with sound_system("microphone") as system:
            device = system.query_devices(kind="input")
            rate = device["default_samplerate"]
            self._convert = converter(rate)
            # Later channels of an array carry the loudspeaker's signal, or nothing.
            self._stream = system.InputStream(
                samplerate=rate,
                channels=min(device["max_input_channels"], 2),
                blocksize=round(BLOCK_SECONDS * rate),
                latency=BLOCK_SECONDS,
                callback=self._keep,
            )
            self._stream.start()

    def read(self) -> Floats:
        """All that has come since the last call; it waits for the first of it."""
        with sound_system("microphone") as system:
            try:
                blocks = [self._blocks.get(timeout=_UNPLUGGED)]
            except queue.Empty:
                raise system.PortAudioError("it has gone silent") from None
        blocks += [self._blocks.get() for _ in range(self._blocks.qsize())]
        return self._convert(np.concatenate(blocks))

    def close(self) -> None:
        self._stream.close()

    def _keep(self, block: Floats, *_: object) -> None:
        with suppress(queue.Full):
            self._blocks.put_nowait(block.copy())
