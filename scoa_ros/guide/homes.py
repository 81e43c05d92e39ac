"""The atlas of a house that the robot remembers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, softmax

from scoa_ros.arrays import Floats, Ints
from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.geometry.pose import angle_of, length_of
from scoa_ros.guide.atlas import NEAR, Atlas
from scoa_ros.guide.lexicon import ROOMS, THINGS
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.memory import Landmark, Memory
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.search.houses import HouseMemory, Recall
from scoa_ros.settings import read_yaml

MAX_PLACES = 2500
"""A larger floor has its places further apart."""
_CONFIRMED = 0.75
_SPACING, _SECTORS, _IN_SIGHT, _WHOLE_MAP = 1.0, 24, 6.0, 500.0


@dataclass(frozen=True)
class Home:
    memory: HouseMemory
    examine: Recall

    @cached_property
    def chart(self) -> Chart:
        seen = list(self.memory.panoramas.values())
        if not (seen and self.memory.costmap):
            raise ScoaError("I do not know this house yet. Let me search it for something first.")
        return Chart(self.memory.costmap, seen[-1].pose.point, _WHOLE_MAP, Stairs(seen))

    @cached_property
    def landmarks(self) -> list[Landmark]:
        """The survey alone takes a table for a piano too often, so each gets a close look."""
        memory = Memory("")
        memory.remember(self.memory.panoramas.values(), self.chart, least=0)
        scores = self.memory.second_opinions([mark.best for mark in memory.landmarks], self.examine)
        marks = zip(memory.landmarks, scores, strict=True)
        return [replace(mark, score=score) for mark, score in marks if score >= _CONFIRMED]

    @cached_property
    def nodes(self) -> Ints:
        """Of the chart, one for each place: the roomiest of a square, where the robot has been."""
        chart, stood = self.chart, [seen.pose.point for seen in self.memory.panoramas.values()]
        nodes = np.flatnonzero(chart.roadmap.routes_from(np.array(stood)).lengths < _IN_SIGHT)
        squares = chart.points[nodes] / max(
            _SPACING, math.sqrt(len(nodes) / 100 / MAX_PLACES * 1.5)
        )
        order = np.argsort(
            length_of(squares % 1 - 0.5) / 2 - np.minimum(chart.clearance[nodes], 0.6)
        )
        return np.asarray(nodes[order[np.unique(np.floor(squares[order]), True, axis=0)[1]]])

    @cached_property
    def atlas(self) -> Atlas:
        points = self.chart.points[self.nodes]
        labels = list(dict.fromkeys([*THINGS, *(mark.label for mark in self.landmarks)]))
        landmarks = np.zeros((len(points), _SECTORS, len(labels)), np.float32)
        close, near = np.zeros((2, len(points), len(labels)))
        tree = KDTree(points)
        for mark in self.landmarks:
            some, label = tree.query_ball_point(mark.point, _IN_SIGHT), labels.index(mark.label)
            spans, shown = mark.point - points[some], mark.sight.reaches(points[some], slack=0.4)
            metres, sure = length_of(spans), mark.score * (0.15 + 0.85 * shown)
            sectors = np.rint(angle_of(spans) / math.tau * _SECTORS).astype(int) % _SECTORS
            np.maximum.at(landmarks[..., label], (some, sectors), sure * shown * (1 - metres / 20))
            np.maximum.at(close[:, label], some, sure * np.exp(-((metres / 2.5) ** 2)))
            np.maximum.at(
                near[:, label], some, (sure + mark.score) / 2 * expit(3 * (NEAR - metres))
            )
        odds = close @ _telling(labels) + _usual_rooms()
        odds[:, ROOMS.index("hallway")] += 9 * np.array(list(map(self._is_corridor, points)))
        rooms = softmax(odds, axis=1)
        weights = 5 * np.hstack([close, (rooms * (rooms > 0.35))[:, :-1]])
        held = np.flatnonzero(weights.max(axis=0) > 1)
        return Atlas(
            positions=np.pad(points, ((0, 0), (0, 1))),
            neighbours=self._neighbours(tree),
            lines=[[*labels, *ROOMS][number] for number in held] or [""],
            seen=np.tile(np.arange(max(len(held), 1)), (len(points), 1)),
            weights=weights[:, held] if len(held) else np.zeros((len(points), 1)),
            landmarks=landmarks[..., : len(THINGS)],
            rooms=rooms,
            near=0.03 + 0.9 * near[:, : len(THINGS)],
        )

    def _is_corridor(self, point: Floats) -> bool:
        """Its doors show the furniture of rooms that it is not."""
        through = self.chart.sight_from(point).ranges.reshape(2, -1).sum(axis=0)
        return bool(
            through.min() < 1.8 and through.max() > (6.5 if np.median(through) < 2.2 else 10)
        )

    def _neighbours(self, tree: KDTree) -> Ints:
        """Places whose floor meets; and others in a clear line, so that routes need not zigzag."""
        chart, points = self.chart, tree.data
        pairs = tree.query_pairs(2.4 * _SPACING, output_type="ndarray")
        pairs = pairs[chart.is_free_between(points[pairs[:, 0]], points[pairs[:, 1]])]
        pairs = np.vstack([pairs, chart.roadmap.borders(self.nodes, _IN_SIGHT)])
        starts, ends = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0).T
        columns = np.arange(len(starts)) - np.searchsorted(starts, starts)
        neighbours = np.full((len(points), columns.max(initial=0) + 1), -1)
        neighbours[starts, columns] = ends
        return neighbours


def _telling(labels: list[str]) -> Floats:
    """Labels x rooms: the log odds that each adds. A thing kept in one room tells most."""
    kept = read_yaml(shipped("config/kept.yaml"))
    there = np.array([[label in kept.get(room, ()) for room in ROOMS] for label in labels])
    return np.asarray(8 * there / np.maximum(there.sum(axis=1, keepdims=True), 1) ** 1.5)


def _usual_rooms() -> Floats:
    """A place with nothing near it is most likely in a hallway."""
    usual = dict.fromkeys(ROOMS[:9], 0.0) | {"hallway": 1.8, "closet": -1, "utility room": -0.5}
    return np.array([usual.get(room, -5) for room in ROOMS])
