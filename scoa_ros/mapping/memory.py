"""What one search has seen: where it looked, what it saw there, and what is left."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress, product

import numpy as np
from scipy.spatial import KDTree

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose, angle_of, direction, length_of, wrap
from scoa_ros.mapping.chart import SIGHT, Chart, sight_from, walls_of
from scoa_ros.mapping.leads import Lead, Ray
from scoa_ros.perception.panorama import HEADINGS
from scoa_ros.perception.sighting import BELIEVED, Observation
from scoa_ros.perception.turning import Arc

SEARCHED, SCOURED = 2.5, 1.4
"""Floor counts as searched once a panorama has shown it from this many metres; and from this
many, as holding not even a small thing."""
PLACE_SPACING = 1.3
MAX_PLACES = 96
"""Only the nearest are weighed. The others get their turn as these are used up."""
_SMALLEST_PLACE, _SMALLEST_FRONTIER, _SMALLEST_REST = 25, 5, 45
"""Roadmap nodes, each a hundredth of a square metre."""
_MOST_NODES = 30_000
"""Of a large floor, only so much of the nearest is made into places."""
_SAME_THING = 0.25


@dataclass(frozen=True)
class Landmark:
    label: str
    score: float
    point: Floats
    sight: Scan
    """From just in front of it: the floor that it shares a room with."""
    best: Ray


@dataclass(frozen=True)
class Places:
    """Waypoints that have not been visited. Each stands for the floor around it."""

    nodes: Ints
    areas: Floats
    """Square metres of that floor which are unsearched."""
    frontiers: Floats
    """Square metres of it that border on the unknown."""
    due: Mask
    """The house is not searched while one of these is left. The others are second looks."""


class Memory:
    def __init__(self, target: str) -> None:
        self.target = target
        self.observations: list[Observation] = []
        self.sights: list[Scan] = []
        self.landmarks: list[Landmark] = []
        self._marks_in = defaultdict[tuple[str, float, float], list[int]](list)
        """The numbers of the landmarks, by label and square of the floor."""
        self.leads: list[Lead] = []
        self.words: dict[str, Floats] = {}
        self.stood: list[Floats] = []
        """Where it stopped to look."""
        self.tried: list[Floats] = []
        """Waypoints that the robot was sent to, whether or not it got there."""

    def add(self, observation: Observation, chart: Chart) -> None:
        sight = chart.sight_from(observation.pose.point)
        covered = observation.covers(sight.pose.yaw + sight.angles)
        self.observations.append(observation)
        self.words |= observation.words
        self.sights.append(replace(sight, ranges=np.where(covered, sight.ranges, -np.inf)))
        self._take([Ray(sighting, observation) for sighting in observation.sightings], chart)

    def remember(
        self, earlier: Iterable[Observation], chart: Chart, least: float = BELIEVED
    ) -> None:
        """What earlier searches saw gives leads and landmarks, but leaves no floor searched."""
        for seen in earlier:
            self.words = seen.words | self.words
            kept = (s for s in seen.sightings if s.score >= least or s.label == self.target)
            self._take([Ray(sighting, seen, remembered=True) for sighting in kept], chart)

    def lead_of(self, ray: Ray) -> Lead | None:
        """The one that a new sighting is of, if any."""
        others = [lead for lead in self.leads if not lead.is_in(ray.observation)]
        fits = [lead.fit(ray) for lead in others]
        return others[int(np.argmax(fits))] if fits and max(fits) > _SAME_THING else None

    def seen_from(self, points: Floats, slack: float = 0.0) -> Floats:
        """Metres to the nearest panorama that shows each point, or `SIGHT`."""
        nearest = np.full(points.shape[:-1], SIGHT)
        flat, spots = points.reshape(-1, 2), np.reshape([s.pose[:2] for s in self.sights], (-1, 2))
        for sight in compress(self.sights, KDTree(flat).query(spots)[0] < SIGHT):
            nearest = np.minimum(nearest, _shown(sight, points, slack))
        return nearest

    def unseen_arc(self, pose: Pose, costmap: Grid, aim: Floats | None) -> Arc:
        """The least arc that holds all that is new from here, or much nearer than before, and
        any point to `aim` at."""
        sight = sight_from(walls_of(costmap.around(pose.point, SIGHT)), pose.point)
        reach = np.minimum(sight.ranges[:: len(sight.ranges) // len(HEADINGS)], 4)
        along = np.outer([0.5, 0.95], reach)
        points = pose.point + direction(sight.pose.yaw + HEADINGS) * along[..., None]
        new = (self.seen_from(points, 0.2) > np.maximum(1.5 * along, 2)).any(axis=0) & (reach > 0.5)
        if aim is not None:
            new |= np.abs(wrap(sight.pose.yaw + HEADINGS - angle_of(aim - pose.point))) < 0.3
        if not len(headings := HEADINGS[new & np.roll(new, 1)] + sight.pose.yaw - pose.yaw):
            return Arc(0.0, 0.0)
        gaps = np.diff(headings, append=headings[0] + math.tau)
        middle = headings[gaps.argmax()] + gaps.max() / 2 + math.pi
        return Arc(float(middle), float(math.tau - gaps.max()) + 0.2)

    def places(self, chart: Chart) -> Places:
        lengths = chart.routes_from(self.observations[-1].pose.point).lengths
        nodes = np.flatnonzero(np.isfinite(lengths))
        seen_from = np.full(len(lengths), SIGHT)
        for sight in self.sights:
            near = chart.roadmap.within(sight.pose.point, SEARCHED)
            seen_from[near] = np.minimum(seen_from[near], _shown(sight, chart.points[near]))
        for point in self.tried:
            seen_from[chart.roadmap.within(point, 0.6)] = 0
        nodes = nodes[seen_from[nodes] > np.where(chart.frontier[nodes], 1.0, SCOURED)]
        seen_from = seen_from[nodes]
        if len(nodes) > _MOST_NODES:
            left = np.sort(
                np.argpartition(lengths[nodes] - 1e3 * (seen_from > SEARCHED), _MOST_NODES)[
                    :_MOST_NODES
                ]
            )
            nodes, seen_from = nodes[left], seen_from[left]

        unsearched = (seen_from > SEARCHED) | (chart.frontier[nodes] > 0)
        squares = chart.points[nodes] / PLACE_SPACING
        off_centre = length_of(squares % 1 - 0.5)
        order = np.argsort(
            off_centre / 4 - np.minimum(chart.clearance[nodes], 0.4) - unsearched / 4
        )
        keys = (np.floor(squares[order]) @ (1, 1 << 20)).astype(np.int64)
        _, first, square, whole = np.unique(keys, True, True, True)
        sizes, frontiers = (
            np.bincount(square, part[order], len(whole))
            for part in (unsearched, chart.frontier[nodes])
        )
        due = (sizes >= _SMALLEST_PLACE) | (frontiers >= _SMALLEST_FRONTIER)
        worthwhile = np.flatnonzero(due | (whole >= _SMALLEST_REST))
        best = nodes[order[first]]
        kept = worthwhile[np.lexsort([lengths[best[worthwhile]], ~due[worthwhile]])[:MAX_PLACES]]
        return Places(best[kept], sizes[kept] / 100, frontiers[kept] / 100, due[kept])

    def _take(self, rays: list[Ray], chart: Chart) -> None:
        for ray in sorted(rays, key=lambda ray: -ray.sighting.score):
            if ray.sighting.label != self.target:
                self._mark(ray, chart)
            elif not (lead := self.lead_of(ray)):
                self.leads.append(Lead([ray]))
            else:
                lead.add(ray)

    def _mark(self, ray: Ray, chart: Chart) -> None:
        label, score, point = ray.sighting.label, ray.sighting.score, ray.likeliest
        xs, ys = ({(v - 1) // 2, (v + 1) // 2} for v in point)
        for number in sorted(n for key in product([label], xs, ys) for n in self._marks_in[key]):
            if math.dist((mark := self.landmarks[number]).point, point) < 1:
                if score > mark.score:
                    self.landmarks[number] = replace(mark, score=score, best=ray)
                return
        front = chart.points[chart.roadmap.nearest(point - 0.8 * direction(ray.bearing))]
        x, y = point // 2
        self._marks_in[label, x, y].append(len(self.landmarks))
        self.landmarks.append(Landmark(label, score, point, chart.sight_from(front), ray))


def _shown(sight: Scan, points: Floats, slack: float = 0.0) -> Floats:
    distances = length_of(points - sight.pose.point)
    return np.where(sight.reaches(points, slack=slack), distances, SIGHT)
