"""Running a converted network."""

import os
import sys
from pathlib import Path
from typing import Any

from scoa_ros.arrays import Floats

# OpenVINO and NNCF report their use over the network whenever this module can be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

# Each length of input gets 2 MB of kernels of its own, and nearly every tile has another length.
# OpenVINO and oneDNN would each keep them all; making them again costs next to nothing.
_KERNELS_KEPT = 32
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(4 * _KERNELS_KEPT))


class Tower:
    """With `int8_activations` its matrix products run wholly in int8. 0 `threads` means all."""

    def __init__(self, path: Path, threads: int, *, int8_activations: bool = False) -> None:
        settings: dict[str, Any] = {
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128 if int8_activations else 0,
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_CPU_PINNING": False,
            "CPU_RUNTIME_CACHE_CAPACITY": _KERNELS_KEPT,
        }
        self._model = openvino.Core().compile_model(path, "CPU", settings)

    def __call__(self, *inputs: Floats) -> tuple[Floats, ...]:
        return tuple(self._model(list(inputs)).to_tuple())
