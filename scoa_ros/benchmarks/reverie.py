"""REVERIE's episodes (Qi et al., 2020). The target is the object's name, never the instruction."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.tasks import TEACHERS, Task, read_tasks
from scoa_ros.errors import ScoaError


def episodes(data: Data, file: Path | None = None) -> list[Task]:
    """One for each instruction, as the benchmark counts them."""
    file = file or data.root / "reverie/data/REVERIE_val_unseen.json"
    return read_tasks(file, _reader(data, strict=True), "REVERIE")


def training(data: Data, teacher: str) -> list[Task]:
    files = [data.root / f"reverie/{version}/REVERIE_train.json" for version in ("data", "data_v2")]
    tasks = read_tasks(files[not files[0].exists()], _reader(data, strict=False), "REVERIE")
    taken = {(e["scan"], e["id"]) for e in data.read("reverie/data/REVERIE_val_seen.json")}
    once, scans = {(t.building.scan, t.group): t for t in tasks}, set(data.training_scans())
    return [
        task
        for name, task in once.items()
        if name[0] in scans and name not in taken and task.path(teacher)[-1] in task.goals
    ]


def _reader(data: Data, *, strict: bool) -> Callable[[dict[str, Any]], Iterator[Task]]:
    @cache
    def objects(scan: str) -> tuple[dict[str, str], dict[str, list[int]]]:
        """By id: the name, and the viewpoints that it is visible from."""
        names, visible = {}, defaultdict[str, list[int]](list)
        for node, viewpoint in enumerate(data.building(scan).names):
            for key, box in data.read(f"reverie/data/BBox/{scan}_{viewpoint}.json")[
                viewpoint
            ].items():
                names[key] = box["name"].replace("#", " ")
                visible[key] += [node] * bool(box["visible_pos"])
        return names, visible

    def tasks(entry: dict[str, Any]) -> Iterator[Task]:
        building, key = data.building(entry["scan"]), str(entry["objId"])
        names, visible = objects(entry["scan"])
        if not visible[key]:
            if strict:
                raise ScoaError(f"No box shows the object of episode {entry['id']}. Use version 1.")
            return
        path = [building.number(name) for name in entry["path"]]
        for number in range(len(entry.get("instructions") or [""])):
            yield Task(
                key={"instr_id": f"{entry['id']}_{number}"},
                group=entry["id"],
                building=building,
                target=names[key],
                start=path[0],
                heading=float(entry["heading"]),
                goals=visible[key],
                paths=dict.fromkeys(TEACHERS, path),
            )

    return tasks
