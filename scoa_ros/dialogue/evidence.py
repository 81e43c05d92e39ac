"""An answer as evidence on places: Bayes's rule, allowing that people are sometimes wrong."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from scoa_ros.arrays import Floats, Ints
from scoa_ros.dialogue.questions import CONE, Question
from scoa_ros.geometry.pose import angle_of, wrap
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.routes import SET_OFF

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


def true_yes(question: Question, chart: Chart, nodes: Ints, things: Floats) -> Floats:
    """Of a question that is no room's, for the target at each of `things`, which are reached at
    `nodes`. Routes are those of today's map, so an old answer bears on places that were unknown
    when it was given."""
    here = question.pose.point
    routes = chart.routes_from(here)
    if question.stop:
        return np.asarray(0.01 + 0.9 * expit(4 * (1.1 - routes.lengths[nodes])))
    if question.kind == "here":
        in_sight = chart.sight_from(here).reaches(chart.points[nodes], slack=0.3)
        return np.asarray(0.03 + expit(4.5 - routes.lengths[nodes]) * (0.15 + 0.75 * in_sight))
    return chance_of_yes(np.array([question.bearing]), set_offs(chart, here, nodes, things))[0]


def set_offs(chart: Chart, here: Floats, nodes: Ints, things: Floats) -> Floats:
    """The bearing on which the way to each thing leaves a point."""
    routes = chart.routes_from(here)
    near = routes.lengths[nodes] < SET_OFF / 2
    return np.where(near, angle_of(things - here), routes.set_off(nodes))


def weighed(yes: Floats, lean: float) -> Floats:
    """The log likelihood of an answer, where `yes` is the chance that yes is true."""
    return np.asarray(np.log(yes * math.exp(lean) + 1 - yes))
