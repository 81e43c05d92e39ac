"""The cache of converted models, filled the first time that one is wanted."""

import hashlib
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from scoa_ros.errors import ScoaError
from scoa_ros.files import cached


@dataclass(frozen=True)
class Source:
    repository: str
    revision: str
    exporter: str
    """The module that converts it, through `conversion.main`."""
    version: int
    """Of that conversion. Any change to a source converts the model afresh."""

    @property
    def name(self) -> str:
        return self.repository.split("/")[1]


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
        problem = folder / "error.txt"
        problem.write_text(f"Converting {source.name} was cut short. It needs 4 GB of free memory.")
        arguments = [source.repository, source.revision, origin, str(folder)]
        if subprocess.run([sys.executable, "-m", source.exporter, *arguments], stdout=2).returncode:
            raise ScoaError(problem.read_text())
        problem.unlink()

    recipe = repr((source, origin, stamp)).encode()
    return cached(f"{source.name}-{hashlib.sha256(recipe).hexdigest()[:10]}", export)
