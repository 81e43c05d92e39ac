"""Where shipped and cached files live, and writing them so that a crash leaves no half file."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from scoa_ros.errors import ScoaError


def shipped(name: str) -> Path:
    """A file of `models/` or `config/`, in a checkout, a wheel install or a colcon prefix."""
    for parent in Path(__file__).resolve().parents[1:]:
        for root in (parent, parent / "share" / "scoa_ros"):
            if (root / "package.xml").exists():
                return root / name
    raise ScoaError(f"The package's own {name} is missing. Reinstall scoa_ros.")


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """A folder in the user's cache, which `build` fills the first time that it is wanted."""
    folder = user_cache_path("scoa_ros") / name
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            draft = Path(scratch) / "draft"
            draft.mkdir()
            build(draft)
            draft.rename(folder)
    return folder


def writable(out: Path) -> Path:
    """Makes the folder, so that a bad one is found before the work and not after it."""
    out = out.expanduser().absolute()
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise ScoaError(f"Cannot write in {out}: {error.strerror}. Name another folder.") from error
    return out


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)
