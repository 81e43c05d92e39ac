"""Agents that see nothing and ask nothing."""

import numpy as np

from scoa_ros.benchmarks.explored import MAX_EDGES, Explored
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.geometry.pose import wrap

_RANDOM_STEPS, _BLIND_EDGES, _BLIND_SHARE = 5, 60, 0.6


def random_walk(task: Task, rng: np.random.Generator) -> Walk:
    """As CVDN's baseline: a random heading, then five steps that keep near to it."""
    building, nodes, heading = task.building, [task.start], rng.uniform(-np.pi, np.pi)
    while len(nodes) <= _RANDOM_STEPS and building.neighbours[nodes[-1], 0] >= 0:
        headings = building.ways[nodes[-1], :, 0]
        way = np.nanargmin(np.abs(wrap(headings - heading)))
        heading = headings[way]
        nodes.append(int(building.neighbours[nodes[-1], way]))
    return Walk(nodes)


def blind_walk(task: Task, rng: np.random.Generator) -> Walk:
    """Explores, then stops part of the way to the farthest place that it knows. It shows how much
    goal progress is to be had by wandering."""
    chart = Explored(task.building, task.start)
    while len(chart.nodes) <= _BLIND_EDGES and len(unvisited := chart.unvisited()):
        metres, away = chart.metres[[chart.here, task.start]][:, unvisited]
        chart.go(int(unvisited[(metres - away / 2 + rng.random(len(metres)) / 10).argmin()]))
    away = np.where(chart.known, chart.metres[task.start], -1)
    way = chart.way(task.start, int(away.argmax()))
    chart.go(way[np.abs(away[way] - _BLIND_SHARE * away.max()).argmin()])
    return Walk(chart.nodes[: MAX_EDGES + 1])
