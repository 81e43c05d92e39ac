"""The part of a house that a walker knows: where it has stood, and the neighbours of those."""

import numpy as np

from scoa_ros.arrays import Floats, Ints
from scoa_ros.benchmarks.graphs import Building

MAX_EDGES = 80


class Explored:
    """Arrays are by the building's viewpoints, and hold nothing about those that are unknown."""

    def __init__(self, building: Building, start: int) -> None:
        count, self._building, self.nodes = len(building.names), building, [start]
        self.known, self.visited, self.joined = *np.zeros((2, count), bool), np.eye(count) > 1
        self.positions = np.full((count, 3), np.nan)
        self.metres = np.where(np.eye(count), 0, np.inf)
        """Of the shortest known ways."""
        self.edges = np.zeros((count, count), int)
        """On each of those."""
        self._stand(start)

    @property
    def here(self) -> int:
        return self.nodes[-1]

    @property
    def edges_left(self) -> int:
        return MAX_EDGES + 1 - len(self.nodes)

    def unvisited(self) -> Ints:
        return np.flatnonzero(self.known & ~self.visited)

    def neighbours(self, node: int) -> tuple[Ints, Floats, Floats]:
        """The known ones, with the metres and the bearing, anticlockwise from +x, to each."""
        near = np.flatnonzero(self.joined[node])
        spans = self.positions[near] - self.positions[node]
        return near, np.linalg.norm(spans, axis=1), np.arctan2(spans[:, 1], spans[:, 0])

    def way(self, start: int, end: int) -> list[int]:
        nodes = [start]
        while nodes[-1] != end:
            near, metres, _ = self.neighbours(nodes[-1])
            nodes.append(int(near[(metres + self.metres[near, end]).argmin()]))
        return nodes

    def go(self, end: int) -> None:
        for node in self.way(self.here, end)[1:]:
            self.nodes.append(node)
            if not self.visited[node]:
                self._stand(node)

    def _stand(self, node: int) -> None:
        near = self._building.neighbours[node]
        seen = np.append(near := near[near >= 0], node)
        self.visited[node] = self.known[seen] = self.joined[node, near] = True
        self.joined[near, node], self.positions[seen] = True, self._building.positions[seen]
        # Every new way passes through this node.
        steps = np.linalg.norm(self.positions[seen] - self.positions[node], axis=1)
        through = steps[:, None] + self.metres[seen]
        first, every = through.argmin(axis=0), np.arange(len(self.known))
        metres, edges = (
            through[first, every],
            self.edges[seen[first], every] + (seen[first] != node),
        )
        shorter = metres[:, None] + metres < self.metres
        self.metres = np.where(shorter, metres[:, None] + metres, self.metres)
        self.edges = np.where(shorter, edges[:, None] + edges, self.edges)
