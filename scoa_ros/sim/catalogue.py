"""The kinds of furniture, and the Sweet Home 3D archives that hold their models."""

import configparser
import shutil
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from scoa_ros.errors import ScoaError
from scoa_ros.files import cached, shipped

PACKAGE = "sweethome3d-furniture"
_INSTALLED = Path("usr/share/sweethome3d/furniture")


@dataclass(frozen=True)
class Kind:
    train: list[str]
    report: list[str]
    target: bool = False
    surface: bool = False
    elevation: float = 0.0


@cache
def kinds() -> dict[str, Kind]:
    return {label: Kind(**kind) for label, kind in _settings()["kinds"].items()}


def targets() -> list[str]:
    return [label for label, kind in kinds().items() if kind.target]


def entry(model: str) -> tuple[zipfile.ZipFile, dict[str, str]]:
    """The archive that holds a `LIBRARY/NAME` model, and its catalogue fields in lower case."""
    library, name = model.split("/")
    archive = zipfile.ZipFile(_archives() / f"{_settings()['libraries'][library]}.sh3f")
    fields = _fields(str(archive.filename))
    number = next(
        key[2:] for key, value in fields.items() if key[:3] == "id#" and value.endswith(f"#{name}")
    )
    return archive, {k.removesuffix(number): v for k, v in fields.items() if k.endswith(number)}


@cache
def _settings() -> dict[str, dict]:
    return dict(yaml.safe_load(shipped("config/furniture.yaml").read_bytes()))


@cache
def _fields(archive: str) -> dict[str, str]:
    text = zipfile.Path(archive, "PluginFurnitureCatalog.properties").read_text(encoding="latin-1")
    parser = configparser.RawConfigParser(delimiters="=", strict=False, allow_no_value=True)
    parser.read_string(f"[all]\n{text}")
    return dict(parser["all"])


def _archives() -> Path:
    system = Path("/") / _INSTALLED
    return system if (system / "Scopia.sh3f").exists() else cached(PACKAGE, _download)


def _download(folder: Path) -> None:
    print(f"Downloading {PACKAGE} (120 MB) with apt-get, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "partial").mkdir()
        # Package lists of our own, so that this needs no root and no earlier `apt-get update`.
        apt = ["apt-get", f"-oDir::State::Lists={name}", f"-oDir::Cache={name}"]
        apt.append("-oAPT::Sandbox::User=root")
        try:
            subprocess.run([*apt, "-qq", "update"], stdout=sys.stderr, check=False)
            subprocess.run([*apt, "download", PACKAGE], cwd=name, stdout=sys.stderr, check=True)
            subprocess.run(["dpkg", "-x", *scratch.glob("*.deb"), name], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise ScoaError(
                f"Could not download the simulator's furniture ({PACKAGE}, from Debian or Ubuntu). "
                f"Check the network, or put its .sh3f files in /{_INSTALLED}."
            ) from error
        shutil.copytree(scratch / _INSTALLED, folder, dirs_exist_ok=True)
