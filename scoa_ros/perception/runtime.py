"""The two pretrained networks in int8, fetched and converted the first time they are wanted."""

import hashlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.files import cached
from scoa_ros.perception.vocabulary import EVERYDAY

# OpenVINO and NNCF report their use over the network whenever this module can be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
import openvino  # noqa: E402

_EXPORT_VERSION = 1


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    prompts: tuple[str, ...]
    """A name's embedding is the mean over these."""

    @property
    def name(self) -> str:
        return self.repository.split("/")[1]


OWL_VIT = Source(
    "google/owlvit-base-patch32",
    "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    ("a {}", "a photo of a {}", "a photo of the large {}.", "a photo of the small {}."),
)
SIGLIP = Source(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    ("{}", "a photo of a {}", "a {} in a room"),
)


def converted(source: Source, models: Path | str | None = None) -> Path:
    """The cached int8 form of a model from Hugging Face, or from its folder inside `models`."""
    origin, stamp = "", 0
    if models:
        weights = Path(models).expanduser().resolve() / source.name / "model.safetensors"
        if not weights.is_file():
            raise ScoaError(
                f"The model {weights} is missing. Copy the files of {source.repository} into "
                f"{weights.parent}, or name no models folder to have them downloaded."
            )
        origin, stamp = str(weights.parent), weights.stat().st_mtime_ns

    def export(folder: Path) -> None:
        # In a process of its own, so that the gigabytes which conversion takes are given back.
        command = [sys.executable, "-m", "scoa_ros.perception.export", source.name, origin, folder]
        if subprocess.run(command, stdout=sys.stderr, check=False).returncode:  # type: ignore[arg-type]
            raise ScoaError((folder / "error.txt").read_text())

    recipe = repr((source, origin, stamp, EVERYDAY, _EXPORT_VERSION)).encode()
    return cached(f"{source.name}-{hashlib.sha256(recipe).hexdigest()[:10]}", export)


class Tower:
    """One converted network. With `int8_activations` its matrix products run wholly in int8."""

    def __init__(self, path: Path, threads: int, *, int8_activations: bool) -> None:
        settings: dict[str, Any] = {
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128 if int8_activations else 0,
            "INFERENCE_NUM_THREADS": threads,
            "ENABLE_CPU_PINNING": False,
        }
        self._model = openvino.Core().compile_model(path, "CPU", settings)

    def __call__(self, *inputs: Floats) -> tuple[Floats, ...]:
        return tuple(self._model(list(inputs)).to_tuple())


class Words:
    """Unit text embeddings of names, from one model's text tower."""

    def __init__(self, source: Source, folder: Path, threads: int) -> None:
        self._prompts = source.prompts
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tower = Tower(folder / "text.xml", threads, int8_activations=False)
        self.everyday: Floats = np.load(folder / "everyday.npy")
        self._known = dict(zip(EVERYDAY, self.everyday, strict=True))

    def __getitem__(self, name: str) -> Floats:
        if name not in self._known:
            self._known[name] = embed_name(name, self._prompts, self._tokenizer, self._tower)
        return self._known[name]


def embed_name(name: str, prompts: tuple[str, ...], tokenizer: Tokenizer, tower: Tower) -> Floats:
    tokens = np.array([tokenizer.encode(prompt.format(name)).ids for prompt in prompts])
    mean = tower(tokens)[0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
