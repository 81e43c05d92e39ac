"""Random floor plans: rectangular rooms, usually along a corridor, joined by doors."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from scoa_ros.arrays import Floats, Ints
from scoa_ros.geometry.pose import length_of

WALL = 0.12
WALL_HEIGHT = 2.5
DOOR_HEIGHT = 2.05
NARROWEST_ROOM = 2.3


class Box(NamedTuple):
    """An upright rectangle on the floor."""

    x0: float
    y0: float
    x1: float
    y1: float

    @classmethod
    def around(cls, points: Floats) -> "Box":
        return cls(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())

    @property
    def corners(self) -> Floats:
        return np.array(self)[[[0, 1], [2, 1], [2, 3], [0, 3]]]

    @property
    def centre(self) -> Floats:
        return np.array([self.x0 + self.x1, self.y0 + self.y1]) / 2

    @property
    def size(self) -> Floats:
        return np.array([self.x1 - self.x0, self.y1 - self.y0])

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    def grown(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def overlaps(self, other: "Box") -> bool:
        return self.x0 < other.x1 > other.x0 < self.x1 and self.y0 < other.y1 > other.y0 < self.y1

    def holds(self, other: "Box") -> bool:
        return (
            self.x0 <= other.x0 <= other.x1 <= self.x1
            and self.y0 <= other.y0 <= other.y1 <= self.y1
        )

    def nearest(self, points: Floats) -> Floats:
        return np.clip(points, self[:2], self[2:])

    def split(self, axis: int, at: float) -> tuple["Box", "Box"]:
        if axis == 0:
            return self._replace(x1=at), self._replace(x0=at)
        return self._replace(y1=at), self._replace(y0=at)


@dataclass(frozen=True)
class Room:
    kind: str
    box: Box
    """To the middle of its walls."""

    @property
    def named(self) -> str:
        """As the robot would ask about it."""
        return "hallway" if self.kind == "corridor" else self.kind

    @property
    def floor(self) -> Box:
        return self.box.grown(-WALL / 2)


@dataclass(frozen=True)
class Floorplan:
    outline: Box
    rooms: list[Room]
    doors: list[Box]
    """The gaps in the walls."""

    def room_at(self, points: Floats) -> Ints:
        """As indices into `rooms`."""
        return np.argmin([length_of(r.box.nearest(points) - points) for r in self.rooms], axis=0)

    def walls_of(self, room: Room) -> list[Box]:
        """The room's own half of its walls, with the doors left out."""
        outer, inner = room.box, room.floor
        walls = [outer._replace(x1=inner.x0), outer._replace(x0=inner.x1)]
        walls += [outer._replace(y1=inner.y0), outer._replace(y0=inner.y1)]
        for door in self.doors:
            axis = int(door.size.argmax())
            for wall in [wall for wall in walls if wall.overlaps(door)]:
                walls.remove(wall)
                walls += [wall.split(axis, door[axis])[0], wall.split(axis, door[axis + 2])[1]]
        return walls


def floorplan(rng: np.random.Generator) -> Floorplan:
    """4 to 9 rooms in 60 to 200 square metres."""
    while True:
        count = int(rng.integers(4, 10))
        area = float(np.clip(count * rng.uniform(14, 23), 60.5, 199.5))
        length = float(np.sqrt(area * rng.uniform(1.0, 1.8)))
        outline = Box(0, 0, length, area / length)
        boxes, corridors = [outline], []
        if rng.random() < 0.75:
            end, rest = outline.split(0, rng.uniform(3.5, 5))
            near, rest = rest.split(1, rest.y1 * rng.uniform(0.42, 0.58) - 0.7)
            corridor, far = rest.split(1, rest.y0 + rng.uniform(1.3, 1.6))
            boxes, corridors = [end, near, far], [corridor]
        while len(boxes) < count:
            box = max(boxes, key=lambda box: box.area * rng.uniform(0.4, 1))
            axis = int(box.size.argmax())
            boxes.remove(box)
            boxes += box.split(axis, box[axis] + box.size[axis] * rng.uniform(0.33, 0.67))
        if min(box.size.min() for box in boxes) < NARROWEST_ROOM:
            continue
        rooms = _name(boxes, rng) + [Room("corridor", box) for box in corridors]
        if doors := _join(rooms, rng):
            return Floorplan(outline, rooms, doors)


def _name(boxes: list[Box], rng: np.random.Generator) -> list[Room]:
    largest, *middle, smallest = sorted(boxes, key=lambda box: -box.area)
    extra = rng.permutation(["bedroom", "bedroom", "office", "dining room", "utility room"])
    names = rng.permutation(["kitchen", "bedroom", *extra][: len(middle)])
    rooms = [Room(str(name), box) for name, box in zip(names, middle, strict=True)]
    return [Room("living room", largest), *rooms, Room("bathroom", smallest)]


def _join(rooms: list[Room], rng: np.random.Generator) -> list[Box]:
    """Doors that join every room, by way of shared rooms where possible; none if that fails."""
    privacy = {"corridor": 0, "living room": 2, "dining room": 3, "kitchen": 3, "bathroom": 9}
    pairs = sorted(
        combinations(rooms, 2),
        key=lambda pair: sum(privacy.get(room.kind, 5) for room in pair) + rng.random(),
    )
    joined, doors = DisjointSet(rooms), []
    for one, other in pairs:
        low, high = np.maximum(one.box[:2], other.box[:2]), np.minimum(one.box[2:], other.box[2:])
        axis, width = int((high - low).argmax()), rng.uniform(0.9, 1.05)
        slack = (high - low)[axis] - width - 0.24
        if (high - low).min() < -1e-6 or slack < 0:
            continue
        both_shared = one.kind in privacy and other.kind in privacy
        shortcut = both_shared and "bathroom" not in (one.kind, other.kind) and rng.random() < 0.5
        if joined.merge(one, other) or shortcut:
            half = np.roll([width / 2, WALL / 2], axis)
            low[axis] += 0.12 + width / 2 + slack * rng.beta(0.5, 0.5)
            doors.append(Box.around(np.array([low - half, low + half])))
    return doors if joined.n_subsets == 1 else []
