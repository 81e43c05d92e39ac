"""Where the target may be on a graph: every known viewpoint, described for the policy."""

from dataclasses import replace

import numpy as np

from scoa_ros.arrays import Floats, Ints
from scoa_ros.benchmarks.explored import MAX_EDGES, Explored
from scoa_ros.benchmarks.sights import SECTORS, STEERED_BY, WORDS, Sights
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.perception.panorama import VIEW_HEADINGS
from scoa_ros.policy.situation import FLOOR_FEATURES, IS_LEAD, LEAD_FEATURES, Scene

_TARGET = 3
"""Columns of what is seen that are the target's. Those of `WORDS` follow."""


class Viewpoints:
    """It reads the captions only of viewpoints that have been stood on."""

    def __init__(
        self, chart: Explored, sights: Sights, name: str, target: Floats, words: Floats
    ) -> None:
        self._chart, self._target, self._words = chart, target, words
        self._captions = sights.of_target(name, words @ target), sights.words
        self._seen = np.zeros((len(chart.known), _TARGET + len(WORDS)), np.float32)
        """At a visited viewpoint, or towards another from its neighbours."""
        self._slopes, self._noted = np.zeros(len(chart.known)), set[int]()

    def landmarks(self, pose: Pose) -> list[tuple[str, float]]:
        sectors, words = np.nonzero(self._captions[1][self._chart.here] * STEERED_BY > 0.5)
        headings = wrap(SECTORS[sectors] - pose.yaw).tolist()
        return [(WORDS[word], heading) for word, heading in zip(words, headings, strict=True)]

    def scene(self, known: Ints, pose: Pose, set_offs: Floats) -> Scene:
        """Its last three features are left for `with_evidence`."""
        chart = self._chart
        for node in set(chart.nodes) - self._noted:
            self._note(node)
        seen, apart = self._seen[known], chart.metres[known][:, known]
        is_open, metres = ~chart.visited[known], chart.metres[chart.here, known]
        sighted = seen[:, :_TARGET].max(axis=1)
        leads = np.zeros((len(known), LEAD_FEATURES))
        leads[:, :3], leads[:, IS_LEAD] = 3 * sighted[:, None] - 1, 1
        sectors = np.rint((np.pi / 2 - pose.yaw - VIEW_HEADINGS) / (np.pi / 4)).astype(int) % 8
        views = self._all_round(chart.here)[sectors]
        return Scene(
            target=self._target,
            words=self._words,
            views=views[:, _TARGET - 1 :],
            view_mask=np.ones(36),
            places=self._features(known, seen, apart),
            leads=leads * (~is_open & (sighted > 0))[:, None],
            open=is_open,
            points=chart.positions[known, :2],
            apart=apart,
            metres=metres,
            set_offs=wrap(set_offs - pose.yaw),
            nearby=np.column_stack([sighted, seen[:, _TARGET:]]),
        )

    @staticmethod
    def with_evidence(scene: Scene, evidence: Floats) -> Scene:
        places = scene.places.copy()
        places[:, -3:] = np.maximum(evidence / 3, -3)
        return replace(scene, places=places)

    def _all_round(self, node: int) -> Floats:
        return np.concatenate([part[node] for part in self._captions], axis=-1)

    def _note(self, node: int) -> None:
        chart, sectors = self._chart, self._all_round(node)
        near, steps, bearings = chart.neighbours(node)
        slopes = np.abs(chart.positions[near, 2] - chart.positions[node, 2]) / steps
        self._slopes[near] = np.maximum(self._slopes[near], slopes)
        facing = np.maximum(1 - np.abs(wrap(bearings[:, None] - SECTORS)) / (np.pi / 4), 0)
        towards = np.maximum(self._seen[near], 0.7 * facing @ sectors)
        self._seen[near] = np.where(chart.visited[near, None], self._seen[near], towards)
        self._seen[node] = np.sqrt(sectors.mean(axis=0))
        self._noted.add(node)

    def _features(self, known: Ints, seen: Floats, apart: Floats) -> Floats:
        chart, is_open = self._chart, ~self._chart.visited[known]
        points = chart.positions[known] * (1, 1, 3)
        spans = (points[:, None] - points).astype(np.float32)
        straight = np.sqrt(np.einsum("ijk,ijk->ij", spans, spans))
        start, metres = known.searchsorted(chart.nodes[0]), chart.metres[chart.here, known]
        away, clear = apart[start], straight[:, ~is_open].min(axis=1)
        near, sighted = np.exp(-((straight / 2) ** 2)), seen[:, :_TARGET].max(axis=1)
        close = np.exp(-apart / 2) * ~is_open
        degrees = chart.joined[known][:, known]
        outwards = points - points[~is_open].mean(axis=0)

        # As on a costmap, so that weights trained there mean something here.
        floor = np.zeros((len(known), FLOOR_FEATURES))
        floor[:, 0], floor[:, 2], floor[:, 4] = np.log1p(metres) - 1.5, 2 * is_open - 1, clear / 3
        floor[:, [3, 7, 13, 15, 17]] = is_open[:, None]
        floor[:, 5], floor[:, 6] = np.log1p(np.exp(-straight[:, ~is_open] / 3).sum(axis=1)) / 2, 0.4
        floor[:, 8], floor[:, 9] = 0.4 * is_open, np.log1p(near @ is_open)
        floor[:, 11], floor[:, 12] = np.log(near.sum(axis=1)), sighted
        floor[:, 18] = np.minimum(straight[start], 8) / 4 - 1
        return np.column_stack(
            [
                floor,
                metres == 0,
                np.log1p(away) - 2,
                away / 20,
                away / (away.max() + 1),
                straight[start] / (away + 1),
                np.abs(spans[start, :, 2]) / 9,
                (points[:, 2] - points[start, 2]) / 9,
                2 * self._slopes[known],
                degrees.sum(axis=1) / 4,
                (degrees & is_open).sum(axis=1) / 3,
                np.log1p(apart[:, is_open].min(axis=1, initial=20)) - 1,
                np.log((straight < 4).sum(axis=1)) - 1.5,
                np.log((straight < 8).sum(axis=1)) - 2.5,
                np.hypot(*outwards[:, :2].T) / 8,
                np.log1p((apart < 6) @ is_open),
                2 * seen[:, :_TARGET],
                2 * close @ sighted / close.sum(axis=1).clip(1e-3),
                sighted / (sighted.max() + 0.1),
                np.full(len(known), 2 - 2 * chart.edges_left / MAX_EDGES),
                np.full(len(known), np.log1p(is_open.sum()) - 2),
                np.full(len(known), np.log1p((~is_open).sum()) - 3),
                np.zeros((len(known), 3)),
            ]
        )
