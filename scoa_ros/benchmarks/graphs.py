"""A Matterport house as a graph of viewpoints. Headings run clockwise from +y."""

from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path

from scoa_ros.arrays import Floats, Ints
from scoa_ros.errors import ScoaError

STOREY = 1.5
"""Metres up or down that make another floor."""


class Building:
    def __init__(self, scan: str, connectivity: list[dict[str, Any]]) -> None:
        kept = np.flatnonzero([entry["included"] for entry in connectivity])
        self.scan, self.names = scan, [connectivity[row]["image_id"] for row in kept]
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.positions: Floats = np.array([connectivity[row]["pose"][3:12:4] for row in kept])
        joined = np.array([connectivity[row]["unobstructed"] for row in kept])[:, kept]
        joined |= joined.T
        spans = self.positions - self.positions[:, None]
        self.metres, before = shortest_path(
            np.linalg.norm(spans, axis=-1) * joined, "D", return_predecessors=True
        )
        self.next: Ints = np.where(before < 0, np.arange(len(kept)), before).T
        """From one viewpoint, the next on the shortest way to another; itself if there is none."""
        order = np.argsort(~joined, kind="stable")[:, : max(joined.sum(axis=1).max(), 1)]
        real = np.take_along_axis(joined, order, axis=1)
        self.neighbours: Ints = np.where(real, order, -1)
        x, y, z = np.moveaxis(np.take_along_axis(spans, order[..., None], axis=1), -1, 0)
        angles = np.stack([np.arctan2(x, y), np.arctan2(z, np.hypot(x, y))], axis=-1)
        self.ways: Floats = np.where(real[..., None], angles, np.nan)
        """The heading and elevation of each neighbour."""

    def number(self, name: str) -> int:
        if name not in self._numbers:
            raise ScoaError(f"The house {self.scan} has no viewpoint {name!r}. Check the episodes.")
        return self._numbers[name]

    def heading(self, start: int, end: int) -> float:
        x, y, _ = self.positions[end] - self.positions[start]
        return float(np.arctan2(x, y))

    def path(self, start: int, end: int) -> list[int]:
        nodes = [start]
        while (following := int(self.next[nodes[-1], end])) != nodes[-1]:
            nodes.append(following)
        return nodes
