"""When the replies point at floor that it has already searched, the detector has missed the
target, and more looking will miss it again. A person can settle that with one word."""

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.history import History
from scoa_ros.dialogue.questions import beside
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.mapping.memory import Memory
from scoa_ros.policy.network import LOOK_METRES
from scoa_ros.policy.situation import Situation

THERE = 0.5
"""Metres from a place within which the robot asks without moving."""
_MISSED, _BESIDE = 0.5, 0.25
"""Shares of the belief: on places that are done with, and within `_REACH` of one to ask at."""
_REACH, _TRIES = 1.2, 3


def place_to_ask_at(
    situation: Situation, belief: Floats, memory: Memory, history: History
) -> int | None:
    """Where "Is it right here, beside me?" is worth putting next, if anywhere."""
    if history.is_spent or belief @ (1 - situation.open) < _MISSED:
        return None
    near, tried = np.dot(situation.apart < _REACH, belief), np.reshape(memory.tried, (-1, 2))
    for place in np.argsort(-near / (situation.metres + LOOK_METRES)).tolist():
        point, there = situation.points[place], situation.metres[place] < THERE
        may_go = there or (length_of(tried - point) < 0.3).sum() < _TRIES
        asking = beside(memory.target, Pose.at(point))
        if near[place] >= _BESIDE and may_go and history.new([asking]):
            return int(place)
    return None
