"""The part of a house that a walker knows: where it has stood, and the neighbours of those."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scoa_ros.arrays import Ints
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.mapping.routes import Routes

MAX_EDGES = 80


class Explored:
    def __init__(self, building: Building, start: int) -> None:
        self._building, self.nodes = building, list[int]()
        self._known, self._visited = np.zeros((2, len(building.names)), bool)
        self._edges: list[tuple[int, int]] = []
        self._stand([start])

    def unvisited(self) -> Ints:
        return np.flatnonzero(self._known & ~self._visited)

    def routes_from(self, node: int) -> Routes:
        lengths, previous = dijkstra(self._graph, indices=node, return_predecessors=True)
        return Routes(self._building.positions[:, :2], lengths, previous)

    def go(self, node: int) -> None:
        self._stand(self.routes_from(self.nodes[-1]).nodes(node)[1:])

    def _stand(self, nodes: list[int]) -> None:
        building = self._building
        for node in (node for node in nodes if not self._visited[node]):
            near = building.neighbours[node][building.neighbours[node] >= 0]
            self._edges += [
                e for n in near[~self._visited[near]].tolist() for e in ((node, n), (n, node))
            ]
            self._visited[node] = self._known[node] = self._known[near] = True
        self.nodes += nodes
        starts, ends = np.array(self._edges, np.int32).reshape(-1, 2).T
        self._graph = csr_array(
            (building.metres[starts, ends], (starts, ends)), building.metres.shape
        )
