"""People's words about where they are: WAY's dialogues, and phrases of R2R and REVERIE."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.tasks import read_entries

UNSEEN = "way/valUnseen_data.json"


@dataclass(frozen=True)
class Description:
    name: Any
    scan: str
    text: str
    place: int | None
    """The answer key. A test split has none."""


def descriptions(data: Data, file: Path) -> list[Description]:
    """The observer's turns of a WAY file, or the phrases of an FGR2R one."""

    def read(entry: dict[str, Any]) -> Iterator[Description]:
        if "new_instructions" in entry:
            yield from _phrases(data, entry)
            return
        building, turns = data.building(entry["scanName"]), entry["dialogArray"]
        if not isinstance(turns, list):
            raise TypeError("dialogArray is no list")
        end = entry.get("finalLocation")
        place = building.number(end["viewPoint"]) if end else None
        yield Description(entry["episodeId"], building.scan, "\n".join(turns[1::2]), place)

    return read_entries(file, read, "WAY or FGR2R")


def training(data: Data) -> tuple[list[Description], list[Description]]:
    """WAY val seen; and phrases. R2R's are placed by how far into their instruction they end."""
    scans, phrases = set(data.training_scans()), []
    for entry in data.table("r2r/R2R_train.json"):
        if entry["scan"] not in scans:
            continue
        path = [data.building(entry["scan"]).number(name) for name in entry["path"]]
        for text in entry["instructions"]:
            for phrase in re.finditer(
                r"\w[^.,]{8,}?(?=[.,]| and | then |$)", text := text.strip(" .")
            ):
                place = path[round(phrase.end() / len(text) * (len(path) - 1))]
                phrases.append(Description(entry["path_id"], entry["scan"], phrase[0], place))
    for entry in data.read("reverie/data_v2/REVERIE_train.json"):
        if entry["scan"] in scans:
            place = data.building(entry["scan"]).number(entry["path"][-1])
            phrases += [
                Description(entry["id"], entry["scan"], t, place) for t in entry["instructions"]
            ]
    dialogues = descriptions(data, data.root / "way/valSeen_data.json")
    return [dialogue for dialogue in dialogues if dialogue.scan in scans], phrases


def _phrases(data: Data, entry: dict[str, Any]) -> Iterator[Description]:
    """Each belongs to the viewpoint where it ends."""
    building, instructions = (
        data.building(entry["scan"]),
        ast.literal_eval(entry["new_instructions"]),
    )
    for number, (phrases, spans) in enumerate(zip(instructions, entry["chunk_view"], strict=False)):
        for part, (words, (_, last)) in enumerate(zip(phrases, spans, strict=False)):
            place = building.number(entry["path"][min(last, len(entry["path"])) - 1])
            yield Description(
                f"{entry['path_id']}_{number}_{part}", building.scan, " ".join(words), place
            )
