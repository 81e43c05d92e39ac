"""The yes/no questions that the robot can put, and their wording."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from scoa_ros.geometry.pose import Pose, angle_of, wrap
from scoa_ros.perception.panorama import nearest_view
from scoa_ros.perception.vocabulary import is_plural

CONE = math.radians(45)
"""A way counts as "that way" if it sets off within this angle."""

_SIDES = (
    "straight ahead", "ahead to my left", "to my left", "behind me to my left",
    "behind me", "behind me to my right", "to my right", "ahead to my right",
)  # fmt: skip
_WAYS = (
    "go straight ahead", "bear to my left", "turn to my left", "go back and to my left",
    "turn around", "go back and to my right", "turn to my right", "bear to my right",
)  # fmt: skip


ROOMS = (
    "bathroom", "bedroom", "closet", "dining room", "hallway", "kitchen", "living room", "office",
    "utility room", "other",
)  # fmt: skip
"""All but the last can be asked about."""

Kind = Literal["direction", "landmark", "room", "here", "floor", "confirmation"]
POINTING = "direction", "landmark", "confirmation"


@dataclass(frozen=True)
class Question:
    kind: Kind
    text: str
    pose: Pose
    """Where it is asked, in the map."""
    heading: float = 0.0
    """From the pose's yaw to what it is about."""
    stop: Pose | None = None
    """Of a confirmation: where the robot would stop beside the thing."""
    about: str = ""
    """One of `ROOMS`, or "upstairs" or "downstairs"."""

    @property
    def points(self) -> bool:
        """Whether its heading means anything."""
        return self.kind in POINTING and self.stop != self.pose

    def repeats(self, other: "Question") -> bool:
        if self.kind == "room" or other.kind == "room" or self.points != other.points:
            return self.text == other.text
        apart = math.dist(self.pose[:2], other.pose[:2])
        if self.points:
            same_sort = (self.kind == "confirmation") == (other.kind == "confirmation")
            return same_sort and apart < 0.5 and abs(wrap(self.bearing - other.bearing)) < CONE / 2
        reach = {"here": 2.5, "confirmation": 1.0}.get(self.kind, math.inf)
        return (self.kind, self.about) == (other.kind, other.about) and apart < reach

    @property
    def bearing(self) -> float:
        return wrap(self.pose.yaw + self.heading)

    @property
    def view(self) -> int:
        return nearest_view(self.heading)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"view": self.view}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Question":
        stop = fields["stop"] and Pose(*fields["stop"])
        pose, about = Pose(*fields["pose"]), fields.get("about", "")
        return cls(fields["kind"], fields["text"], pose, fields["heading"], stop, about)


def about_the_way(pose: Pose, landmarks: Sequence[tuple[str, float]]) -> list[Question]:
    """One for each landmark that its name singles out, and for each direction far from those.
    `landmarks` are the labels and headings of those in sight."""
    labels = [label for label, _ in landmarks]
    marks = [
        Question("landmark", f"Should I go towards the {label}?", pose, heading)
        for label, heading in landmarks
        if labels.count(label) == 1
    ]
    directions = [
        Question("direction", f"Should I {way}?", pose, math.remainder(eighth / 8, 1) * math.tau)
        for eighth, way in enumerate(_WAYS)
    ]
    return marks + [
        question
        for question in directions
        if all(
            abs(math.remainder(question.heading - mark.heading, math.tau)) > CONE / 3
            for mark in marks
        )
    ]


def about_the_room(pose: Pose) -> list[Question]:
    rooms = [Question("room", f"Is it in the {room}?", pose, about=room) for room in ROOMS[:-1]]
    return [*rooms, Question("here", "Is it in this room?", pose)]


def about_the_floor(pose: Pose, floor: str) -> Question:
    return Question("floor", f"Is it {floor}?", pose, about=floor)


def beside(target: str, pose: Pose) -> Question:
    """For a target that the detector keeps missing."""
    asking = "Are" if is_plural(target) else "Is"
    return Question(
        "confirmation", f"{asking} the {target} right here, beside me?", pose, stop=pose
    )


def confirmation(target: str, pose: Pose, *, thing: Pose, stop: Pose) -> Question:
    heading = wrap(float(angle_of(thing.point - pose.point)) - pose.yaw)
    side = _SIDES[round(heading / math.tau * 8) % 8]
    asking = "Are those" if is_plural(target) else "Is that"
    return Question("confirmation", f"{asking} the {target}, {side}?", pose, heading, stop)
