"""How a robot turns to show its camera all round, or a part of that."""

import math
from typing import NamedTuple

from scoa_ros.geometry.pose import wrap

OVERLAP = math.radians(8)
"""Between neighbouring frames of a turn, so that a sloppy turn leaves no gap."""


class Arc(NamedTuple):
    middle: float
    width: float


ALL_ROUND = Arc(0.0, math.tau)


class Turn(NamedTuple):
    lead_in: float
    """Radians to turn before the first frame."""
    step: float
    """And before each later one."""
    frames: int


def turn_steps(sweep: float, arc: float = math.tau) -> int:
    """How many frames, each `sweep` radians wide, it takes to cover an arc."""
    return math.ceil(arc / _stride(sweep))


def turn_for(arc: Arc, sweep: float) -> Turn:
    """The least turning that covers an arc, whose middle is measured from the camera's axis."""
    middle, spare = wrap(arc.middle), arc.width - _stride(sweep)
    side, whole = math.copysign(1, middle), turn_steps(sweep)
    if spare <= 0:
        return Turn(side * max(abs(middle) + spare / 2, 0), 0.0, 1)
    lead_in, frames = middle - side * spare / 2, turn_steps(sweep, arc.width)
    if abs(lead_in) + spare >= math.tau * (whole - 1) / whole:
        return Turn(0.0, math.tau / whole, whole)
    return Turn(lead_in, side * spare / (frames - 1), frames)


def _stride(sweep: float) -> float:
    return max(sweep - OVERLAP, sweep / 2)
