"""Which storage files make up a bag, and copies of them that `rosbags` can open."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from scoa_ros.bags.packing import zstd
from scoa_ros.errors import ScoaError

_NAME = re.compile(
    r"(?P<bag>[^.].*?)(?:_(?P<part>\d+))?(?P<kind>\.db3|\.mcap|\.bag)(?:\.zstd|\.active)?"
)


def storage_files(path: Path) -> tuple[list[Path], list[str]]:
    """In order; and the names that metadata.yaml lists in vain. Nothing else in that file is
    believed, since it is often missing or at odds with the storage."""
    if not path.exists():
        raise ScoaError(f"The bag {path} does not exist. Check the path.")
    folder = path.parent if path.name == "metadata.yaml" else path
    names = sorted(file.name for file in folder.iterdir()) if folder.is_dir() else [path.name]
    # Playing a compressed bag leaves unpacked copies beside it; the packed ones sort last.
    parts = {m.group("bag", "part", "kind"): m for m in map(_NAME.fullmatch, names) if m}
    if not parts and folder.is_dir() and (inner := sorted(folder.glob("*/metadata.yaml"))):
        if len(inner) == 1:
            return storage_files(inner[0])
        listing = ", ".join(file.parent.name for file in inner[-5:])
        raise ScoaError(f"{folder} holds {len(inner)} bags. Give one of them, such as: {listing}.")
    if not parts:
        raise ScoaError(f"{path} is no rosbag. Give its folder, or a .mcap, .db3 or .bag file.")
    listed = set()
    if (metadata := folder / "metadata.yaml").is_file():
        found = re.findall(r"[^\s/\"']+\.(?:db3|mcap)", metadata.read_text(errors="replace"))
        listed = {m.group("bag", "part", "kind") for m in map(_NAME.fullmatch, found) if m}
    bags = {(bag, kind) for bag, _, kind in (listed & set(parts) or parts)}
    if len(bags) > 1:
        listing = ", ".join(sorted(bag + kind for bag, kind in bags)[:5])
        raise ScoaError(f"{folder} holds several bags ({listing}). Give one file.")
    own = sorted((key for key in parts if key[::2] in bags), key=lambda key: int(key[1] or 0))
    missing = [f"{b}_{n}{k}" for b, n, k in listed - set(parts) if (b, k) in bags]
    base = folder if folder.is_dir() else path.parent
    return [base / parts[key][0] for key in own], sorted(missing)


def openable(file: Path, scratch: Path) -> Path:
    """A plain file in `scratch` with the same messages. The bag itself is never written to."""
    kind = next(suffix for suffix in reversed(file.suffixes) if suffix not in (".zstd", ".active"))
    plain = scratch / f"{len(list(scratch.iterdir()))}{kind}"
    journal = Path(f"{file}-wal")
    if file.suffix == ".zstd":
        with zstd.open(file) as packed, plain.open("wb") as out, suppress(EOFError, zstd.ZstdError):
            shutil.copyfileobj(packed, out, 1 << 16)
    elif journal.is_file() and journal.stat().st_size:
        # After a power loss the last messages are in SQLite's journal alone.
        shutil.copyfile(file, plain)
        shutil.copyfile(journal, f"{plain}-wal")
        with closing(sqlite3.connect(plain)) as database, suppress(sqlite3.Error):
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    else:
        # Also because `rosbags` puts the path into a URI as it is, with any ? or # in it.
        file.open("rb").close()
        plain.symlink_to(file.absolute())
    return plain
