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
        metres = chart.routes_from(chart.nodes[-1]).lengths[unvisited]
        away = chart.routes_from(task.start).lengths[unvisited]
        chart.go(int(unvisited[(metres - away / 2 + rng.random(len(metres)) / 10).argmin()]))
    routes = chart.routes_from(task.start)
    way = routes.nodes(int(np.where(np.isfinite(routes.lengths), routes.lengths, -1).argmax()))
    chart.go(way[np.abs(routes.lengths[way] - _BLIND_SHARE * routes.lengths[way[-1]]).argmin()])
    return Walk(chart.nodes[: MAX_EDGES + 1])
