"""What one search has seen: where it looked, what it saw there, and what is left."""

from dataclasses import dataclass

import numpy as np

from scoa_ros.arrays import Floats, Ints
from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import direction, length_of
from scoa_ros.mapping.chart import SIGHT, Chart
from scoa_ros.mapping.leads import Lead, Ray
from scoa_ros.perception.sighting import Observation

SEARCHED = 2.5
"""Floor counts as searched once a panorama has shown it from this many metres."""
PLACE_SPACING = 1.3
MAX_PLACES = 96
"""Only the nearest are weighed. The others get their turn as these are used up."""
_SMALLEST_PLACE, _SMALLEST_FRONTIER = 25, 5
"""Roadmap nodes, each a hundredth of a square metre."""
_SAME_THING = 0.25


@dataclass(frozen=True)
class Landmark:
    label: str
    score: float
    point: Floats
    sight: Scan
    """From just in front of it: the floor that it shares a room with."""


@dataclass(frozen=True)
class Places:
    """Waypoints that have not been visited. Each stands for the unsearched floor around it."""

    nodes: Ints
    areas: Floats
    """Square metres of that floor."""
    frontiers: Floats
    """Square metres of it that border on the unknown."""
    seen_from: Floats
    """Metres to the nearest panorama that shows the place, or `SIGHT`."""


class Memory:
    def __init__(self, target: str) -> None:
        self.target = target
        self.observations: list[Observation] = []
        self.sights: list[Scan] = []
        self.landmarks: list[Landmark] = []
        self.leads: list[Lead] = []
        self.words: dict[str, Floats] = {}
        self.tried: list[Floats] = []
        """Waypoints that the robot was sent to, whether or not it got there."""

    def add(self, observation: Observation, chart: Chart) -> None:
        self.observations.append(observation)
        self.sights.append(chart.sight_from(observation.pose.point))
        self.words |= observation.words
        for sighting in sorted(observation.sightings, key=lambda sighting: -sighting.score):
            ray = Ray(sighting, observation)
            if sighting.label == self.target:
                self._follow(ray)
                continue
            point = ray.likeliest
            twins = (mark for mark in self.landmarks if mark.label == sighting.label)
            if not any(length_of(mark.point - point) < 1 for mark in twins):
                front = chart.points[chart.roadmap.nearest(point - 0.8 * direction(ray.bearing))]
                sight = chart.sight_from(front)
                self.landmarks.append(Landmark(sighting.label, sighting.score, point, sight))

    def places(self, chart: Chart) -> Places:
        lengths = chart.routes_from(self.observations[-1].pose.point).lengths
        nodes = np.flatnonzero(np.isfinite(lengths))
        seen_from = np.full(len(nodes), SIGHT)
        for sight in reversed(self.sights):
            points = chart.points[nodes]
            distances = length_of(points - sight.pose.point)
            seen_from = np.minimum(seen_from, np.where(sight.reaches(points), distances, SIGHT))
            left = seen_from > np.where(chart.frontier[nodes], 1.0, SEARCHED)
            nodes, seen_from = nodes[left], seen_from[left]
        for point in self.tried:
            left = length_of(chart.points[nodes] - point) > 0.6
            nodes, seen_from = nodes[left], seen_from[left]

        squares = chart.points[nodes] / PLACE_SPACING
        off_centre = length_of(squares % 1 - 0.5)
        order = np.argsort(off_centre / 4 - np.minimum(chart.clearance[nodes], 0.4))
        keys = (np.floor(squares[order]) @ (1, 1 << 20)).astype(np.int64)
        _, first, square, sizes = np.unique(keys, True, True, True)
        frontiers = np.bincount(square, chart.frontier[nodes[order]], len(sizes))
        worthwhile = np.flatnonzero((sizes >= _SMALLEST_PLACE) | (frontiers >= _SMALLEST_FRONTIER))
        kept = worthwhile[lengths[nodes[order[first[worthwhile]]]].argsort()[:MAX_PLACES]]
        best = order[first[kept]]
        return Places(nodes[best], sizes[kept] / 100, frontiers[kept] / 100, seen_from[best])

    def _follow(self, ray: Ray) -> None:
        others = [lead for lead in self.leads if lead.rays[-1].observation is not ray.observation]
        fits = [lead.fit(ray) for lead in others]
        if fits and max(fits) > _SAME_THING:
            others[int(np.argmax(fits))].add(ray)
        else:
            self.leads.append(Lead([ray]))
