"""Putting furniture and clutter into rooms."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoa_ros.geometry.pose import Pose, direction
from scoa_ros.sim.catalogue import kinds
from scoa_ros.sim.floorplan import Box, Floorplan, Room
from scoa_ros.sim.furniture import shape

# What each kind of room holds, in the order of placing, with the chance of each.
# fmt: off
_CONTENTS: dict[str, list[tuple[str, float]]] = {
    "living room": [
        ("sofa", 1), ("dresser", 1), ("television", 0.9), ("coffee table", 0.9),
        ("fireplace", 0.35), ("piano", 0.25), ("armchair", 0.8), ("bookshelf", 0.5),
        ("potted plant", 0.7), ("speaker", 0.4), ("radiator", 0.4), ("lamp", 0.3), ("vase", 0.4),
        ("laptop", 0.1), ("mug", 0.1), ("fruit bowl", 0.1), ("fan", 0.1), ("ball", 0.1),
    ],
    "kitchen": [
        ("refrigerator", 1), ("counter", 1), ("oven", 0.9), ("counter", 1), ("table", 0.6),
        ("counter", 0.7), ("washing machine", 0.15), ("trash can", 0.6), ("stool", 0.4),
        ("coffee maker", 0.7), ("fruit bowl", 0.5), ("wine bottle", 0.4), ("mug", 0.4),
        ("teapot", 0.5),
    ],
    "bedroom": [
        ("bed", 1), ("nightstand", 0.9), ("wardrobe", 0.7), ("dresser", 0.5), ("desk", 0.2),
        ("armchair", 0.1), ("radiator", 0.3), ("lamp", 0.7), ("television", 0.1), ("fan", 0.2),
        ("shoes", 0.2), ("ball", 0.15), ("toy", 0.3), ("bag", 0.3), ("laptop", 0.1),
    ],
    "bathroom": [
        ("bathtub", 0.8), ("toilet", 1), ("sink", 1), ("washing machine", 0.25), ("towel", 0.8),
        ("trash can", 0.2),
    ],
    "office": [
        ("desk", 1), ("office chair", 0.9), ("bookshelf", 0.8), ("dresser", 0.4),
        ("potted plant", 0.3), ("trash can", 0.3), ("cardboard box", 0.3), ("laptop", 0.9),
        ("lamp", 0.4), ("mug", 0.3), ("fan", 0.2), ("bag", 0.3),
    ],
    "dining room": [
        ("table", 1), ("dresser", 0.8), ("piano", 0.2), ("fireplace", 0.15), ("radiator", 0.4),
        ("potted plant", 0.4), ("wine bottle", 0.5), ("fruit bowl", 0.4), ("vase", 0.5),
    ],
    "utility room": [
        ("washing machine", 0.9), ("counter", 0.7), ("bicycle", 0.7), ("cardboard box", 0.8),
        ("stool", 0.4), ("ball", 0.4), ("shoes", 0.4), ("bag", 0.4), ("trash can", 0.2),
    ],
    "corridor": [("shoes", 0.3), ("radiator", 0.4), ("bag", 0.2)],
}
_KEPT_ON = {
    "television": {"dresser"},
    "coffee maker": {"counter"},
    "lamp": {"nightstand", "desk", "dresser"},
    "laptop": {"desk", "table", "coffee table"},
    **{
        label: {"table", "coffee table", "counter", "dresser", "desk"}
        for label in ("fan", "wine bottle", "fruit bowl", "vase", "mug", "teapot")
    },
}
# fmt: on
_FREE_STANDING = {"table", "coffee table"}
_BESIDE = {"nightstand": {"bed"}, "counter": {"counter", "oven", "refrigerator"}}
_BESIDE["oven"] = {"counter"}
_LANE = 0.45
"""Half the width of the ways that are kept clear from each door into its room."""
_TRIES = 40


@dataclass(frozen=True)
class Thing:
    label: str
    model: str
    pose: Pose
    elevation: float
    room: Room

    @cached_property
    def footprint(self) -> Box:
        half = shape(self.model).size[:2] / 2
        return Box.around(self.pose.place(Box(*-half, *half).corners))

    @property
    def top(self) -> float:
        return self.elevation + float(shape(self.model).size[2])


def furnish(plan: Floorplan, rng: np.random.Generator, *, reporting: bool) -> list[Thing]:
    things = []
    for room in plan.rooms:
        furnisher = _Furnisher(room, plan.doors, rng, reporting)
        for label, chance in _CONTENTS[room.kind]:
            if rng.random() < chance:
                furnisher.add(label)
        things += furnisher.things
    return things


class _Furnisher:
    def __init__(
        self, room: Room, doors: list[Box], rng: np.random.Generator, reporting: bool
    ) -> None:
        self.room, self.rng, self.reporting = room, rng, reporting
        self.things: list[Thing] = []
        inside = room.floor.grown(-0.55)
        entries = [inside.nearest(door.centre) for door in doors if door.overlaps(room.box)]
        self.clear: list[Box] = [door.grown(0.15) for door in doors]
        for entry in entries:
            bend = np.array([entry[0], entries[0][1]])
            self.clear += [
                Box.around(np.array([bend, e])).grown(_LANE) for e in (entry, entries[0])
            ]

    def add(self, label: str) -> None:
        for attempt in range(_TRIES):
            model = self._model(label)
            if label in _KEPT_ON:
                thing = self._on_top(label, model)
            elif label == "office chair":
                thing = self._at_desk(label, model)
            elif label in _FREE_STANDING:
                thing = self._in_the_open(label, model)
            else:
                neighbourly = label in _BESIDE and attempt < _TRIES / 4
                thing = self._beside(label, model) if neighbourly else self._at_wall(label, model)
            if thing and self._fits(thing):
                self._keep(thing)
                return

    def _model(self, label: str) -> str:
        models = kinds()[label].report if self.reporting else kinds()[label].train
        return models[self.rng.integers(len(models))]

    def _one_of(self, labels: set[str]) -> Thing | None:
        things = [thing for thing in self.things if thing.label in labels]
        return things[self.rng.integers(len(things))] if things else None

    def _thing(self, label: str, model: str, pose: Pose, elevation: float = 0) -> Thing:
        return Thing(label, model, pose, elevation or kinds()[label].elevation, self.room)

    def _at_wall(self, label: str, model: str) -> Thing:
        yaw = int(self.rng.integers(4)) * math.pi / 2
        point = self.rng.uniform(self.room.floor[:2], self.room.floor[2:])
        wall = self.room.floor.nearest(point - 100 * direction(yaw))
        # A bicycle leans with its side to the wall.
        sideways = label == "bicycle"
        reach = shape(model).size[int(sideways)] / 2 + 0.02
        pose = Pose.at(wall + reach * direction(yaw), yaw + sideways * math.pi / 2)
        return self._thing(label, model, pose)

    def _in_the_open(self, label: str, model: str) -> Thing:
        point = self.room.floor.centre + self.rng.uniform(-0.25, 0.25, 2) * self.room.floor.size
        return self._thing(label, model, Pose.at(point, int(self.rng.integers(2)) * math.pi / 2))

    def _beside(self, label: str, model: str) -> Thing | None:
        if not (other := self._one_of(_BESIDE[label])):
            return None
        mine, theirs = shape(model).size / 2, shape(other.model).size / 2
        aside = self.rng.choice([-1, 1]) * (mine[1] + theirs[1] + 0.01)
        return self._thing(label, model, other.pose.then(Pose(mine[0] - theirs[0], aside, 0)))

    def _at_desk(self, label: str, model: str) -> Thing | None:
        if not (desk := self._one_of({"desk"})):
            return None
        out = shape(desk.model).size[0] / 2 + 0.47
        step = Pose(out, self.rng.uniform(-0.4, 0.4), math.pi + self.rng.uniform(-1.5, 1.5))
        return self._thing(label, model, desk.pose.then(step))

    def _on_top(self, label: str, model: str) -> Thing | None:
        if not (base := self._one_of(_KEPT_ON[label])):
            return None
        room = (shape(base.model).size - shape(model).size)[:2] / 2
        if base.label == "table":
            room *= 0.6  # Some tables are round.
        if room.min() < 0:
            return None
        turn = 0 if label == "television" else self.rng.uniform(-0.4, 0.4)
        step = Pose.at(self.rng.uniform(-room, room), turn)
        return self._thing(label, model, base.pose.then(step), base.top)

    def _fits(self, thing: Thing) -> bool:
        box = thing.footprint
        tucked = {"table", "desk"} if thing.label in ("chair", "office chair") else set()
        taken = [
            other.footprint
            for other in self.things
            if other.top > thing.elevation + 0.01
            and thing.top > other.elevation
            and other.label not in tucked
        ]
        if thing.label not in _KEPT_ON:
            taken += self.clear
        if thing.label in _FREE_STANDING:
            box = box.grown(0.3)
        return self.room.floor.holds(box) and not any(box.overlaps(other) for other in taken)

    def _keep(self, thing: Thing) -> None:
        self.things.append(thing)
        depth, width, _ = shape(thing.model).size
        if thing.label == "table":
            model = self._model("chair")
            for turn, half in enumerate([depth / 2, width / 2] * 2):
                seat = thing.pose.then(Pose(0, 0, turn * math.pi / 2))
                seat = seat.then(Pose(half + 0.12, 0, math.pi))
                if self._fits(chair := self._thing("chair", model, seat)):
                    self.things.append(chair)
        elif thing.label == "counter" and self.rng.random() < 0.7:
            model = self._model("cupboard")
            above = thing.pose.then(Pose((shape(model).size[0] - depth) / 2, 0, 0))
            if self._fits(cupboard := self._thing("cupboard", model, above)):
                self.things.append(cupboard)
        if thing.label not in {*_KEPT_ON, *_FREE_STANDING, "desk", "office chair", "bicycle"}:
            front = Box(depth / 2 + 0.3, -width / 4, depth / 2 + 0.55, width / 4)
            self.clear.append(Box.around(thing.pose.place(front.corners)))
