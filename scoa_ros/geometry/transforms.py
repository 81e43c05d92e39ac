"""The recent history of a transform tree, for live robots and recordings alike."""

import bisect
import threading
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError

HISTORY = 10.0
"""Seconds."""
_CLOCK_JUMP = 2.0
"""A stamp this much older than the newest is no late message: the clock has gone back."""

Placement = tuple[float, float, float, float, float, float, float]
"""A translation, then a quaternion as x, y, z, w."""


def matrix_of(placement: Placement | Floats) -> Floats:
    """An unset quaternion, all zeros, means no rotation."""
    matrix = np.eye(4)
    matrix[:3, 3] = placement[:3]
    if any(placement[3:]):
        matrix[:3, :3] = Rotation.from_quat(placement[3:]).as_matrix()
    return matrix


@dataclass
class _Link:
    parent: str
    weak: bool
    stamps: list[float] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)

    def at(self, stamp: float) -> Floats:
        after = bisect.bisect(self.stamps, stamp)
        if after in (0, len(self.stamps)):
            return matrix_of(self.placements[max(after - 1, 0)])
        start, end = np.array(self.placements[after - 1 : after + 1])
        if start[3:] @ end[3:] < 0:
            end[3:] *= -1
        share = (stamp - self.stamps[after - 1]) / (self.stamps[after] - self.stamps[after - 1])
        return matrix_of(start + share * (end - start))


class Transforms:
    """One thread may add while another looks up."""

    def __init__(self, history: float = HISTORY) -> None:
        self._history = history
        self._links: dict[str, _Link] = {}
        self._lock = threading.Lock()

    def add(
        self,
        parent: str,
        child: str,
        placement: Placement,
        stamp: float = np.inf,
        *,
        weak: bool = False,
    ) -> None:
        """A static link has no `stamp`. A `weak` one serves until /tf gives the child a parent."""
        with self._lock:
            link = self._links.get(child)
            if (link and weak and not link.weak) or not np.isfinite(sum(placement)):
                return
            same = link and (link.parent, link.weak) == (parent, weak)
            if not (link and same and link.stamps[-1] - _CLOCK_JUMP < stamp < np.inf):
                link = self._links[child] = _Link(parent, weak)
            place = bisect.bisect(link.stamps, stamp)
            # A paused clock repeats its stamp for ever.
            first = place - (place > 0 and link.stamps[place - 1] == stamp)
            link.stamps[first:place], link.placements[first:place] = [stamp], [placement]
            old = max(bisect.bisect(link.stamps, link.stamps[-1] - self._history) - 1, 0)
            del link.stamps[:old], link.placements[:old]

    def joins(self, first: str, second: str) -> bool:
        with self._lock:
            return self._ancestry(first)[-1] == self._ancestry(second)[-1]

    def lookup(self, target: str, source: str, stamp: float = np.inf) -> Floats:
        """`target` from `source`. Outside its history, a link keeps its nearest value."""
        with self._lock:
            sides = [np.eye(4), np.eye(4)]
            for side, links in enumerate(self._between(target, source)):
                for link in links:
                    sides[side] = link.at(stamp) @ sides[side]
        return np.asarray(np.linalg.inv(sides[0]) @ sides[1])

    def newest(self, target: str, source: str) -> float:
        """The last time at which every link between the two is known."""
        with self._lock:
            sides = self._between(target, source)
            return min((link.stamps[-1] for links in sides for link in links), default=np.inf)

    def _between(self, target: str, source: str) -> tuple[list[_Link], list[_Link]]:
        lines = self._ancestry(target), self._ancestry(source)
        if lines[0][-1] != lines[1][-1]:
            frames = {*self._links, *(link.parent for link in self._links.values())}
            raise ScoaError(
                f"No transform joins {target} and {source}. Publish it on /tf or /tf_static. "
                f"These frames are known: {', '.join(sorted(frames)) or 'none'}."
            )
        up, down = (
            [self._links[frame] for frame in line if frame not in other]
            for line, other in (lines, lines[::-1])
        )
        return up, down

    def _ancestry(self, frame: str) -> list[str]:
        line = [frame]
        while (link := self._links.get(line[-1])) and link.parent not in line:
            line.append(link.parent)
        return line
