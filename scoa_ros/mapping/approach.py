"""Where to stand to look at a lead again, and where to stop beside it."""

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.pose import length_of
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.leads import Lead

STOP_DISTANCE = 0.95
VIEWING_DISTANCE = 1.9
"""Any nearer, and low things leave the bottom of the picture."""


def stopping_node(chart: Chart, lead: Lead) -> int:
    gaps = length_of(chart.points - lead.point)
    return _cheapest(chart, lead, 5 * np.maximum(gaps - STOP_DISTANCE, 0))


def viewing_node(chart: Chart, lead: Lead, *, away_from: list[Floats]) -> int:
    """A new viewpoint, since one already tried would show the same again."""
    costs = 3 * np.abs(length_of(chart.points - lead.point) - VIEWING_DISTANCE)
    for point in away_from:
        costs += 5 * np.maximum(1 - length_of(chart.points - point), 0)
    return _cheapest(chart, lead, costs)


def _cheapest(chart: Chart, lead: Lead, costs: Floats) -> int:
    # Routes start where the lead was seen from, so the far side of a wall never wins.
    lengths = chart.routes_from(lead.best.origin).lengths
    return int((lengths + costs + 3 * np.maximum(0.12 - chart.clearance, 0)).argmin())
