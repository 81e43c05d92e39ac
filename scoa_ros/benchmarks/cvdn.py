"""CVDN's episodes (Thomason et al., 2019). No agent is given their dialogue."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.tasks import Task, read_tasks

_ORACLE_SEES = 5
"""Steps of the shortest way."""


def episodes(data: Data, file: Path | None = None) -> list[Task]:
    """Those of NDH, or the whole dialogues of NDH-Full."""
    return read_tasks(file or data.root / "ndh/val_unseen.json", partial(_tasks, data), "CVDN")


def training(data: Data, teacher: str) -> list[Task]:
    """Of the training houses, less every search that a validation dialogue also plays."""
    scans = set(data.training_scans())
    if (data.root / "ndh/train.json").exists():
        tasks = episodes(data, data.root / "ndh/train.json")
        return [task for task in tasks if task.building.scan in scans]
    seen = data.read("ndh/val_seen.json")
    taken = {(e["scan"], e["target"], frozenset(e["end_panos"])) for e in seen}
    games, tasks = {entry["game_idx"] for entry in seen}, []

    def is_free(scan: str, target: str, ends: list[str]) -> bool:
        return scan in scans and (scan, target, frozenset(ends)) not in taken

    for entry in data.read("ndh_full/test_seq.json"):
        search = entry["scan"], entry["target"], entry["end_panos"]
        if entry["game_idx"] not in games and is_free(*search):
            lists = (entry[f"{key}_list"] for key in ("start_pano", "planner_path", "player_path"))
            tasks += [_task(data, entry, *exchange) for exchange in zip(*lists, strict=True)]
    if teacher == "navigator":
        return tasks
    for scan, searches in data.read("cvdn_resources/house_target_tuple.json").items():
        for target, start, _, ends, _ in searches:
            if is_free(scan, target, ends):
                tasks += _along_the_way(data, scan, target, start, ends)
    return tasks


def _tasks(data: Data, entry: dict[str, Any]) -> Iterator[Task]:
    if "start_pano_list" in entry:
        yield _task(data, entry, entry["start_pano_list"][0], [], entry["player_path_total"])
    else:
        paths = entry.get("planner_path", []), entry.get("player_path", [])
        yield _task(data, entry, entry["start_pano"], *paths)


def _task(
    data: Data, entry: dict[str, Any], start: dict[str, Any], planner: list[str], player: list[str]
) -> Task:
    building = data.building(entry["scan"])
    trusted = player if planner and planner[-1] in player[1:] else planner
    paths = {"oracle": planner, "navigator": player, "mixed": trusted}
    return Task(
        key={"inst_idx": entry["inst_idx"]},
        group=str(entry.get("game_idx", entry["inst_idx"])),
        building=building,
        target=entry["target"].strip(),
        start=building.number(start["pano"]),
        heading=float(start["heading"]),
        goals=[building.number(name) for name in entry.get("end_panos", [])],
        paths={name: [building.number(node) for node in path] for name, path in paths.items()},
    )


def _along_the_way(
    data: Data, scan: str, target: str, start: str, ends: list[str]
) -> Iterator[Task]:
    """A search with no dialogue, begun at each point of its shortest way, as exchanges are."""
    building = data.building(scan)
    goals = [building.number(name) for name in ends]
    way = Task({}, "", building, target, building.number(start), 0, goals).path("whole")
    # In CVDN a quarter of the episodes begin where their dialogue does.
    for number, step in enumerate([*range(len(way)), *[0] * (len(way) // 3)]):
        node = way[step]
        paths = dict.fromkeys(("oracle", "mixed"), way[step : step + _ORACLE_SEES + 1])
        # Steps of the golden angle, since a dialogue's heading tells nothing of its way either.
        heading = (node + number) * math.pi * (3 - 5**0.5) % math.tau
        yield Task({}, f"{scan} {target} {start}", building, target, node, heading, goals, paths)
