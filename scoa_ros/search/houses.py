"""House memories: what earlier searches saw, in a folder for each map.

Files are written once under new names, and `house.json` is replaced last, so a crash at any moment
leaves the memory as it was.
"""

import json
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError
from scipy.spatial import KDTree

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.files import write_atomically
from scoa_ros.geometry.grid import UNKNOWN, Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.leads import Ray
from scoa_ros.mapping.matching import same_house
from scoa_ros.perception.panorama import HEADINGS
from scoa_ros.perception.shapes import FAINTEST, best_apart
from scoa_ros.perception.sighting import Observation, Sighting

FORMAT = "scoa-house/1"
MAX_PANORAMAS = 4000
"""Beyond this the oldest are forgotten."""
_INDEX, _OPINIONS = "house.json", "opinions.json"
_SAME_SPOT, _RECALLED = 0.7, 6
_DAMAGE = OSError, ValueError, KeyError, TypeError, SafetensorError, zlib.error

Recall = Callable[[Observation, str], list[Sighting]]


class HouseMemory:
    def __init__(self, folder: Path, warn: Callable[[str], None] | None = None) -> None:
        """Empty, if the folder holds none. With `warn`, damage is reported and worked round."""
        self.folder, self._warn = folder, warn
        self.costmap: Grid | None = None
        self._names: list[str] = []
        if (folder / _INDEX).exists():
            self._read_index()

    @classmethod
    def of(cls, costmap: Grid, houses: Path, warn: Callable[[str], None]) -> "HouseMemory":
        """The newest in `houses` whose map is this one; or else a new one."""
        for index in sorted(houses.glob(f"*/{_INDEX}"), key=lambda file: -file.stat().st_mtime):
            try:
                house = cls(index.parent, warn)
            except ScoaError as error:
                warn(str(error))
                continue
            if house.costmap and same_house(costmap, house.costmap):
                return house
        return cls(houses / uuid.uuid4().hex[:8], warn)

    @cached_property
    def panoramas(self) -> dict[str, Observation]:
        """By name, oldest first, and without their pictures."""
        found = {}
        for name in self._names:
            try:
                fields = json.loads((self.folder / f"{name}.json").read_bytes())
                found[name] = Observation.from_json(fields)
            except _DAMAGE as error:
                self._report(f"{self.folder / name}.json is damaged ({error}), and is left out.")
        return found

    def recall(self, target: str, word: Floats, examine: Recall) -> list[Observation]:
        """Every panorama, with the target's sightings as a close look at the best boxes finds them.
        `word` is the target's embedding."""
        boxes = []
        for name, seen in self.panoramas.items():
            promise = seen.shapes.promise(word)
            best = best_apart(seen.shapes.boxes, promise, 2, FAINTEST)
            boxes += [(promise[box], name, box) for box in best]
        boxes = sorted(boxes, reverse=True)[: 2 * _RECALLED]
        recalled = dict(self.panoramas)
        for name in list(dict.fromkeys(name for _, name, _ in boxes))[:_RECALLED]:
            seen, own = recalled[name], [box for _, other, box in boxes if other == name]
            if (found := self._examined(name, own, target, examine)) is not None:
                others = [sighting for sighting in seen.sightings if sighting.label != target]
                recalled[name] = replace(seen, sightings=found + others)
        return list(recalled.values())

    def second_opinions(self, rays: list[Ray], examine: Recall) -> list[float]:
        """The score of each sighting by a close look. They are kept, where that can be done."""
        names, known = {id(seen): name for name, seen in self.panoramas.items()}, {}
        with suppress(*_DAMAGE):
            known = {
                k: float(v)
                for k, v in dict(json.loads((self.folder / _OPINIONS).read_bytes())).items()
            }
        scores = []
        for ray in rays:
            name, seen, boxes = (
                names[id(ray.observation)],
                ray.sighting,
                ray.observation.shapes.boxes,
            )
            key = f"{name} {seen.label} {seen.heading:.3f} {seen.elevation:.3f}"
            if key not in known and len(boxes):
                box = (
                    np.abs(boxes - (seen.heading, seen.elevation, seen.width, seen.height))
                    .sum(1)
                    .argmin()
                )
                if (found := self._examined(name, [int(box)], seen.label, examine)) is not None:
                    known[key] = max((sighting.score for sighting in found), default=0.0)
            scores.append(known.get(key, seen.score))
        with suppress(OSError):
            write_atomically(self.folder / _OPINIONS, json.dumps(known).encode())
        return scores

    def _examined(
        self, name: str, boxes: list[int], label: str, examine: Recall
    ) -> list[Sighting] | None:
        try:
            seen, jpeg = self.panoramas[name], (self.folder / f"{name}.jpg").read_bytes()
            return examine(replace(seen, jpeg=jpeg, shapes=seen.shapes[boxes]), label)
        except (OSError, ScoaError) as error:
            self._report(f"{self.folder / name}.jpg could not be looked at. {error}")
            return None

    def add(self, fresh: list[Observation], costmap: Grid) -> None:
        """A panorama replaces older ones from its spot that show no more than it does."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                self._store(fresh, costmap)
        except (OSError, ScoaError) as error:
            self._report(f"The house memory in {self.folder} could not be saved. {error}")

    def _store(self, fresh: list[Observation], costmap: Grid) -> None:
        if (self.folder / _INDEX).exists():
            self._read_index()  # Another robot may have added to it.
        before = {self._map_file} if self.costmap else set()
        spots = KDTree([seen.pose.point for seen in fresh])
        outdated = {
            name
            for name, old in self.panoramas.items()
            for near in spots.query_ball_point(old.pose.point, _SAME_SPOT)
            if fresh[near].covers(old.pose.yaw + HEADINGS[old.horizon]).mean() > 0.95
        }
        added = {uuid.uuid4().hex[:12]: seen for seen in fresh}
        for name, seen in added.items():
            write_atomically(self.folder / f"{name}.jpg", seen.jpeg)
            write_atomically(self.folder / f"{name}.json", json.dumps(seen.to_json()).encode())
        names = [name for name in [*self._names, *added] if name not in outdated][-MAX_PANORAMAS:]
        if self.costmap and _known(self.costmap) > _known(costmap):
            costmap = self.costmap
        file = f"{uuid.uuid4().hex[:12]}.map"
        write_atomically(self.folder / file, zlib.compress(costmap.cells.astype(np.int8).tobytes()))
        floor = {"file": file, "shape": costmap.cells.shape, "resolution": costmap.resolution}
        index = {"format": FORMAT, "map": floor | {"origin": costmap.origin}, "panoramas": names}
        write_atomically(self.folder / _INDEX, json.dumps(index).encode())
        for name in set(self._names) - set(names):
            before |= {f"{name}.jpg", f"{name}.json"}
        for name in before:
            (self.folder / name).unlink(missing_ok=True)
        del self.panoramas
        self._read_index()

    def _read_index(self) -> None:
        file = self.folder / _INDEX
        try:
            index = json.loads(file.read_bytes())
            if index["format"] != FORMAT:
                raise ScoaError(f"{file} has the format {index['format']}. Upgrade scoa_ros.")
            floor = index["map"]
            # Only bare names, so that no index leads to files outside its folder.
            self._map_file = Path(floor["file"]).name
            self._names = [Path(name).name for name in index["panoramas"]]
            cells = zlib.decompress((self.folder / self._map_file).read_bytes())
            grid = np.frombuffer(cells, np.int8).reshape(floor["shape"])
            self.costmap = Grid(grid, float(floor["resolution"]), Pose(*floor["origin"]))
        except _DAMAGE as error:
            raise ScoaError(
                f"{file} is damaged ({error!r}). Restore or remove its folder."
            ) from error

    def _report(self, problem: str) -> None:
        if not self._warn:
            raise ScoaError(problem)
        self._warn(problem)


def _known(costmap: Grid) -> float:
    return float((costmap.cells != UNKNOWN).sum() * costmap.resolution**2)
