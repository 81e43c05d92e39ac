"""The route that is easiest to describe: few turns, each by a landmark, and few forks."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scoa_ros.geometry.pose import wrap
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.lexicon import STEERED_BY
from scoa_ros.mapping.routes import traced

DETOUR = 1.2
"""The longest route, as a multiple of the shortest."""
TURN = math.radians(35)
"""Less of a bend goes unmentioned."""
_TURN_METRES, _MARKED_TURN_METRES, _FORK_METRES = 2.5, 1.5, 0.6


def shortest_route(atlas: Atlas, start: int, goal: int) -> list[int]:
    """Empty if there is none."""
    metres, before = dijkstra(atlas.graph, indices=start, return_predecessors=True)
    return traced(before, goal) if np.isfinite(metres[goal]) else []


def describable_route(atlas: Atlas, start: int, goal: int) -> list[int]:
    """A search over steps and not places, since a turn lies between two steps."""
    if len(shortest := shortest_route(atlas, start, goal)) < 3:
        return shortest
    there, back = dijkstra(atlas.graph, indices=[start, goal])
    longest = DETOUR * there[goal]
    places, ways = np.nonzero(there[:, None] + atlas.lengths + back[atlas.neighbours] <= longest)
    numbers = np.full(atlas.neighbours.shape, -1)
    numbers[places, ways] = np.arange(len(places))
    ends, bearings = atlas.neighbours[places, ways], atlas.bearings[places, ways]
    lengths = atlas.lengths[places, ways]

    beside = np.abs(wrap(atlas.bearings[places] - bearings[:, None])) < TURN
    forks = (beside & (atlas.neighbours[places] >= 0)).sum(axis=1) > 1
    marked = atlas.singled_out(places, bearings)[:, : len(STEERED_BY)].max(axis=1) > 0.5
    first, column = np.nonzero(numbers[ends] >= 0)
    second = numbers[ends[first], column]
    bends = np.abs(wrap(bearings[second] - bearings[first]))
    turns = (
        np.where(marked[second], _MARKED_TURN_METRES, _TURN_METRES)
        * np.minimum(bends / TURN, 1) ** 2
    )
    bother = turns + _FORK_METRES * forks[second]

    # One more node stands for setting off. Bother counts for less until the route is short enough.
    origin, opening = len(places), np.flatnonzero(places == start)
    joins = np.append(first, np.full(len(opening), origin)), np.append(second, opening)
    for weight in 1, 0.5, 0.25, 0.1:
        costs = lengths[joins[1]] + weight * np.append(bother, _FORK_METRES * forks[opening]) + 1e-6
        graph = csr_array((costs, joins), shape=(origin + 1, origin + 1))
        totals, before = dijkstra(graph, indices=origin, return_predecessors=True)
        steps = traced(before, int(np.where(ends == goal, totals[:-1], np.inf).argmin()))[1:]
        if lengths[steps].sum() <= longest:
            return [start, *ends[steps].tolist()]
    return shortest
