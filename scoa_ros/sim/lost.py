"""A simulated person who is lost in a generated house, and knows the truth about their spot."""

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.pose import length_of
from scoa_ros.guide.atlas import NEAR
from scoa_ros.guide.followups import wording
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.sim.house import House


class LostPerson:
    """They name the landmarks in sight nearby, two at a time and nearest first."""

    def __init__(self, house: House, rng: np.random.Generator) -> None:
        self.point: Floats = rng.choice(house.roadmap.points)
        self._room = house.plan.rooms[int(house.plan.room_at(self.point))].named
        others = {room.named for room in house.plan.rooms} - {self._room, "hallway"}
        self.destination = str(rng.choice(sorted(others)))
        nearest = np.array([thing.footprint.nearest(self.point) for thing in house.things])
        metres, shown = (
            length_of(nearest - self.point),
            house.in_sight(nearest, seen_from=self.point),
        )
        labels = [house.things[n].label for n in metres.argsort() if shown[n] and metres[n] < NEAR]
        self._unsaid = [label for label in dict.fromkeys(labels) if label in LANDMARKS]
        self._near = [
            t.label for t, far in zip(house.things, metres > NEAR, strict=True) if not far
        ]

    def request(self) -> str:
        return f"{self.hear_out('')} How do I get to the {self.destination}?"

    def hear_out(self, prompt: str) -> str:
        if prompt.endswith("go?"):
            return ""
        named, self._unsaid = self._unsaid[:2], self._unsaid[2:]
        return f"I am by the {' and the '.join(named)}." if named else f"I am in the {self._room}."

    def ask(self, question: Question) -> Reply:
        true = [self._room, *self._near, *(label.split()[-1] for label in self._near)]
        return Reply.YES if question.text in map(wording, true) else Reply.NO
