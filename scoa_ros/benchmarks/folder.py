"""A folder of benchmark data, laid out as docs/paper.md says."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.graphs import Building
from scoa_ros.errors import ScoaError

MAX_BYTES = 500_000_000


def read_json(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ScoaError(f"{path} is over 500 MB, which no benchmark's file is. Check the path.")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise ScoaError(
            f"Cannot read {path}: {error.strerror}. docs/paper.md says what the data folder holds."
        ) from error
    except ValueError as error:
        raise ScoaError(f"{path} is not valid JSON: {error}. Correct it.") from error


class Data:
    def __init__(self, root: Path) -> None:
        self.root = root.expanduser()
        if not (self.root / "connectivity").is_dir():
            packed = "Unpack its archives" if any(self.root.glob("*.tar*")) else "See docs/paper.md"
            raise ScoaError(f"{root} has no connectivity/ folder. {packed}.")
        self.building, self.table = cache(self._building), cache(self.read)

    def read(self, name: str) -> Any:
        return read_json(self.root / name)

    def training_scans(self) -> list[str]:
        file = self.root / "matterport_metadata/scenes_train.txt"
        try:
            return file.read_text("utf-8-sig").split()
        except OSError as error:
            raise ScoaError(f"Cannot read {file}: {error.strerror}. See docs/paper.md.") from error

    def _building(self, scan: str) -> Building:
        if not scan.isalnum():
            raise ScoaError(f"{scan!r} is no Matterport house. Check the episodes.")
        return Building(scan, self.read(f"connectivity/{scan}_connectivity.json"))
