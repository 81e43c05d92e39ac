"""Why the agent decided as it did, kept for the report."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import Question
from scoa_ros.policy.network import Thoughts


@dataclass
class Reasons:
    leads: list[tuple[float, ...]] = field(default_factory=list)
    """x, y and the chance of being the target."""
    places: list[tuple[float, ...]] = field(default_factory=list)
    """x, y, the action's probability and the belief that the target is there."""
    weta: float | None = None
    """The probability of asking."""
    wata: list[dict[str, Any]] = field(default_factory=list)
    sets_off: float | None = None
    """The bearing on which the route to the goal leaves."""

    def note(self, thoughts: Thoughts, points: Floats, questions: list[Question]) -> None:
        chances = thoughts.action[0].exp().numpy(), thoughts.belief[0].exp().numpy()
        self.places = np.column_stack([points, *chances]).tolist()
        self.weta = round(float(thoughts.ask.sigmoid() * thoughts.askable.any()), 3)
        self.wata = [
            {
                "text": question.text,
                "information": round(float(thoughts.information[0, number]), 3),
                "chance_of_yes": round(float(thoughts.self_answer[0, number].sigmoid()), 3),
                "matters": bool(thoughts.askable[0, number]),
            }
            for number, question in enumerate(questions)
        ]

    def to_json(self) -> dict[str, Any]:
        leads, places = (np.round(rows, 3).tolist() for rows in (self.leads, self.places))
        return {
            "sets_off": self.sets_off,
            "leads": leads,
            "places": places,
            "weta": self.weta,
            "wata": self.wata,
        }
