"""An answer as evidence on places: Bayes's rule, allowing that people are sometimes wrong."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from scoa_ros.arrays import Floats, Ints
from scoa_ros.dialogue.questions import CONE, Question
from scoa_ros.geometry.pose import wrap
from scoa_ros.mapping.chart import Chart

TRUST = math.log(0.94 / 0.06)
"""The log odds that a person's yes or no is right."""
_BLUR = math.radians(6)


@dataclass(frozen=True)
class Answer:
    question: Question
    lean: float
    """Log odds in favour of yes: plus or minus `TRUST` from a person, less from self-QA."""


def chance_of_yes(bearings: Floats, set_offs: Floats) -> Floats:
    """Questions x places: of a true yes, were the target by that place."""
    return np.asarray(expit((CONE - np.abs(wrap(set_offs - bearings[:, None]))) / _BLUR))


def evidence(answers: list[Answer], chart: Chart, nodes: Ints) -> Floats:
    """The log likelihood of all answers so far. Routes are those of today's map, so an old
    answer bears on places that were unknown when it was given."""
    total = np.zeros(len(nodes))
    for answer in answers:
        set_offs = chart.routes_from(answer.question.pose.point).set_off(nodes)
        yes = chance_of_yes(np.array([answer.question.bearing]), set_offs)[0]
        total += np.log(yes * math.exp(answer.lean) + 1 - yes)
    return total - total.max()
