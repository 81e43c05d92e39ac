"""What every exporter does: download a model, and write parts of it as int8 OpenVINO models."""

import logging
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download

from scoa_ros.pretrained.tower import openvino


def save(model: Any, forward: Callable[..., Any], example: list[torch.Tensor], path: Path) -> None:
    import nncf  # Only after `tower` has switched telemetry off.

    class Part(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: torch.Tensor) -> Any:
            return forward(self.model, *inputs)

    nncf.set_log_level(logging.ERROR)
    any_size = tuple([torch.export.Dim.AUTO] * tensor.ndim for tensor in example)
    program = torch.export.export(Part().eval(), tuple(example), dynamic_shapes=(any_size,))
    graph = openvino.convert_model(program)
    graph = nncf.compress_weights(graph, mode=nncf.CompressWeightsMode.INT8_SYM)
    openvino.save_model(graph, path, compress_to_fp16=False)


def downloaded(repository: str, revision: str) -> str:
    files = ["*.json", "*.txt", "*.safetensors"]
    return str(snapshot_download(repository, revision=revision, allow_patterns=files))


def main(export: Callable[[str, str, Path], None]) -> None:
    """Calls `export` with the repository's name, the folder of its files and the one to fill."""
    repository, revision, origin, out = sys.argv[1:]
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    torch.set_grad_enabled(False)
    step = f"download {repository}. Check the network, or name a folder of models"
    try:
        if not origin:
            print(f"Downloading {repository}, once.")
            origin = downloaded(repository, revision)
        step = f"convert the model in {origin}. Fetch all the files of {repository} again"
        print(f"Converting {repository} to int8, once.", flush=True)
        export(repository, origin, Path(out))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        Path(out, "error.txt").write_text(f"Could not {step}. ({type(error).__name__}: {reason})")
        sys.exit(1)
