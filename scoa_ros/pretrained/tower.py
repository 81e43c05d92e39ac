"""Running a converted network."""

import sys
from pathlib import Path
from typing import Any

from scoa_ros.arrays import Floats

# OpenVINO and NNCF report their use over the network whenever this module can be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402


class Tower:
    """With `int8_activations` its matrix products run wholly in int8. 0 `threads` means all."""

    def __init__(self, path: Path, threads: int, *, int8_activations: bool = False) -> None:
        settings: dict[str, Any] = {
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128 if int8_activations else 0,
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_CPU_PINNING": False,
        }
        self._model = openvino.Core().compile_model(path, "CPU", settings)

    def __call__(self, *inputs: Floats) -> tuple[Floats, ...]:
        return tuple(self._model(list(inputs)).to_tuple())
