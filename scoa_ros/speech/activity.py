"""Whether someone is speaking, by Silero VAD."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.pretrained.tower import Tower

FRAME = 512
_CONTEXT = 64
# Importing the package would load torch, which takes seconds and is not needed.
_MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"


class Activity:
    def __init__(self) -> None:
        self._tower = Tower(Path(str(distribution("silero-vad").locate_file(_MODEL))), 1)
        self.reset()

    def reset(self) -> None:
        self._state = [np.zeros((1, 1, 128), np.float32)] * 2
        self._before = np.zeros(_CONTEXT, np.float32)

    def __call__(self, frame: Floats) -> float:
        """The chance of speech in the next `FRAME` samples."""
        chance, *self._state = self._tower(
            np.concatenate([self._before, frame])[None], *self._state
        )
        self._before = frame[-_CONTEXT:]
        return float(chance[0])
