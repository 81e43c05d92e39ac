"""Where to stand to look at a place or a lead, and where to stop beside one."""

import math

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.grid import LETHAL, UNKNOWN
from scoa_ros.geometry.pose import length_of
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.leads import Lead

_STOP, _CLOSE_STOP, _PEEK = 1.05, 0.6, 2.2
_WEIGHED = 1500
_NEAREST_VIEW, _FARTHEST_VIEW = 1.15, 2.0


def stopping_node(chart: Chart, lead: Lead, robot: Floats, *, close: bool = False) -> int:
    """A `close` one allows for a thing that stands behind what the lidar met."""
    gaps = length_of(chart.points - lead.point) - (_CLOSE_STOP if close else _STOP)
    return _cheapest(chart, lead, robot, 5 * np.maximum(gaps, 0))


def viewing_node(chart: Chart, lead: Lead, robot: Floats, *, away_from: list[Floats]) -> int:
    """A new viewpoint, since one already tried would show the same again."""
    costs = 3 * np.abs(length_of(chart.points - lead.point) - _viewing_distance(lead))
    for point in away_from:
        if length_of(point - lead.point) < 2 * _FARTHEST_VIEW:
            costs += 8 * np.maximum(0.7 - length_of(chart.points - point), 0)
    return _cheapest(chart, lead, robot, costs)


def peeking_node(chart: Chart, place: int, robot: Floats) -> int:
    """The first on the way to a place that shows it, and much of the unknown that it would: just
    inside a door, and not in the middle of the room."""
    routes, point = chart.routes_from(robot), chart.points[place]
    way = np.array(routes.nodes(place))
    way = way[(routes.lengths[way] > max(1, routes.lengths[place] - _PEEK))]
    enough = min(0.7 * chart.unknown_from(point), 0.35)
    for node in way[:-2:3]:
        stand = chart.points[node]
        shows = chart.clearance[node] >= 0.1 and chart.sight_from(stand).reaches(point)
        if shows and chart.unknown_from(stand) >= enough:
            return int(node)
    return place


def _viewing_distance(lead: Lead) -> float:
    """Any nearer, and a small thing would leave the picture, or a large one fill it."""
    box, (low, high) = lead.best.sighting, lead.best.observation.band
    rise = lead.range * math.tan(np.clip(box.elevation, -1, 1))
    to_fit = abs(rise) / math.tan(max(0.8 * (high if rise > 0 else -low), 0.1))
    return float(np.clip(max(to_fit, 1.3 * box.width * lead.range), _NEAREST_VIEW, _FARTHEST_VIEW))


def _cheapest(chart: Chart, lead: Lead, robot: Floats, costs: Floats) -> int:
    # The far side of a wall is a long way round from where the lead was seen.
    round_about = chart.routes_from(lead.best.origin).lengths - lead.range - 0.5
    costs = costs + 10 * round_about.clip(0, 50) + 3 * np.maximum(0.12 - chart.clearance, 0)
    costs += chart.routes_from(robot).lengths
    some = np.argsort(costs)[:_WEIGHED]
    hidden = ~chart.sight_from(_front_of(chart, lead)).reaches(chart.points[some])
    return int(some[(costs[some] + 5 * hidden).argmin()])


def _front_of(chart: Chart, lead: Lead) -> Floats:
    """The open floor nearest to it on its ray. What can be seen from there is in its room."""
    ray = np.linspace(lead.point, lead.best.origin, math.ceil(lead.range / 0.05) + 1)[3:]
    cells = chart.costmap.at(ray, outside=UNKNOWN)
    return np.asarray(next(iter(ray[(cells != UNKNOWN) & (cells != LETHAL)]), lead.best.origin))
