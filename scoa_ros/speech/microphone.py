"""The default microphone, at its own rate and channel count."""

import queue
import threading
from contextlib import suppress

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.speech.device import Device

_BACKLOG = 1000
"""Blocks: half a minute."""
_OPENING, _UNPLUGGED = 10.0, 3.0
"""Seconds without a block."""


class Microphone:
    def __init__(self) -> None:
        self._device, self._blocks = Device("microphone"), queue.Queue[bytes](_BACKLOG)
        threading.Thread(target=self._collect, daemon=True).start()
        self.read(_OPENING)

    def read(self, patience: float = _UNPLUGGED) -> Floats:
        """All that has come since the last call; it waits for the first of it. If it fails, the
        microphone is closed."""
        blocks = [b""]
        with suppress(queue.Empty):
            blocks = [self._blocks.get(timeout=patience)]
        blocks += [self._blocks.get() for _ in range(self._blocks.qsize())]
        if not all(blocks):
            raise self._device.failure()
        return np.frombuffer(b"".join(blocks), np.float32)

    def close(self) -> None:
        self._device.close()

    def _collect(self) -> None:
        # A block is smaller than a pipe's atomic write, so no sample is ever split.
        with suppress(ValueError, OSError):
            while block := self._device.process.stdout.read(1 << 16):
                with suppress(queue.Full):
                    self._blocks.put_nowait(block)
        with suppress(queue.Full):
            self._blocks.put_nowait(b"")
