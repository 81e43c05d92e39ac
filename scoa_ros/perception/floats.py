"""The image towers in float under torch: on a CUDA device if there is one, and else on the CPU,
where they show what int8 costs."""

from pathlib import Path

import numpy as np
import torch

from scoa_ros.arrays import Floats
from scoa_ros.perception.export import image_tower
from scoa_ros.pretrained.conversion import downloaded
from scoa_ros.pretrained.store import Source


class FloatTower:
    def __init__(self, source: Source, models: Path | None) -> None:
        origin = (
            models.expanduser() / source.name
            if models
            else downloaded(source.repository, source.revision)
        )
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        model, self._forward = image_tower(source.repository, str(origin))
        self._model = model.eval().to(self._device)

    @torch.inference_mode()
    def __call__(self, *inputs: Floats) -> tuple[Floats, ...]:
        tensors = (torch.from_numpy(np.ascontiguousarray(part)).to(self._device) for part in inputs)
        return tuple(part.cpu().numpy() for part in self._forward(self._model, *tensors))
