"""Why the agent decided as it did, kept for the report."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import Question
from scoa_ros.policy.policies import Choice


@dataclass
class Reasons:
    leads: list[tuple[float, ...]] = field(default_factory=list)
    """x, y and the chance of being the target."""
    places: list[tuple[float, ...]] = field(default_factory=list)
    """x, y, the action's probability and the belief that the target is there."""
    weta: float | None = None
    """From 0 to 1. It asks above a half."""
    wata: list[dict[str, Any]] = field(default_factory=list)
    sets_off: float | None = None
    """The bearing on which the route to the goal leaves."""

    def note(self, choice: Choice, points: Floats, questions: list[Question]) -> None:
        self.places = np.column_stack([points, np.exp([choice.action, choice.belief]).T]).tolist()
        self.weta = round(float(expit(4 * choice.eagerness)), 3)
        self.wata = [
            {
                "text": question.text,
                "information": round(float(choice.information[number]), 3),
                "chance_of_yes": round(float(expit(choice.self_answer[number])), 3),
                "matters": bool(choice.askable[number]),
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
