"""The yes/no questions that the robot can put, and their wording."""

import math
from dataclasses import asdict, dataclass
from typing import Any, Literal

from scoa_ros.geometry.pose import Pose, angle_of, wrap
from scoa_ros.perception.panorama import nearest_view
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.vocabulary import STAIRS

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


@dataclass(frozen=True)
class Question:
    kind: Literal["direction", "landmark", "confirmation"]
    text: str
    pose: Pose
    """Where it is asked, in the map."""
    heading: float
    """From the pose's yaw to what it is about."""
    stop: Pose | None = None
    """Of a confirmation: where the robot would stop beside the thing."""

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
        return cls(fields["kind"], fields["text"], Pose(*fields["pose"]), fields["heading"], stop)


def questions_about_the_way(observation: Observation, target: str) -> list[Question]:
    """One for each landmark that its name singles out, and for each direction far from those."""
    pose, labels = observation.pose, [sighting.label for sighting in observation.sightings]
    landmarks = [
        Question("landmark", f"Should I go towards the {seen.label}?", pose, seen.heading)
        for seen in observation.sightings
        if seen.label not in (target, STAIRS) and labels.count(seen.label) == 1
    ]
    directions = [
        Question("direction", f"Should I {way}?", pose, wrap(eighth * math.tau / 8))
        for eighth, way in enumerate(_WAYS)
    ]
    return landmarks + [
        question
        for question in directions
        if all(abs(wrap(question.heading - mark.heading)) > CONE / 3 for mark in landmarks)
    ]


def confirmation(target: str, pose: Pose, *, thing: Pose, stop: Pose) -> Question:
    heading = wrap(float(angle_of(thing.point - pose.point)) - pose.yaw)
    side = _SIDES[round(heading / math.tau * 8) % 8]
    return Question("confirmation", f"Is that the {target}, {side}?", pose, heading, stop)
