"""Shortest routes over the cells where a robot fits."""

import math
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import angle_of

NODE_SPACING = 0.1
SET_OFF = 1.0
"""A route "sets off" towards the point this many metres along it."""

# Knight's moves as well as the eight neighbours keep lengths within 3% of the straight line.
_MOVES = np.array([move for move in product(range(-2, 3), repeat=2) if math.gcd(*move) == 1])


def clearance(blocked: Mask, resolution: float) -> Floats:
    """Metres from each cell to the nearest blocked one."""
    cells = cv2.distanceTransform((~blocked).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return cells * resolution


def traced(previous: Ints, end: int) -> list[int]:
    """The nodes from a search's source to `end`."""
    nodes = [end]
    while previous[nodes[-1]] >= 0:
        nodes.append(int(previous[nodes[-1]]))
    return nodes[::-1]


class Roadmap:
    """The passable cells of a grid, thinned to `NODE_SPACING`, as a graph."""

    def __init__(self, passable: Grid, tolls: Floats | None = None) -> None:
        """`tolls`, per cell, multiply the length of the moves from there."""
        stride = max(1, round(NODE_SPACING / passable.resolution))
        rows, columns = np.nonzero(passable.cells[::stride, ::stride])
        self.cells = rows * stride, columns * stride
        self.points = passable.centre(*self.cells)
        count = len(rows)
        nodes = np.full(np.array(passable.cells.shape) // stride + 5, -1, np.int32)
        nodes[rows, columns] = np.arange(count)
        own, flat = np.arange(count, dtype=np.int32)[:, None], (nodes.shape[1], 1)
        ends = nodes.take((rows * flat[0] + columns)[:, None] + _MOVES @ flat, mode="wrap")
        # A barred move leads back to its node, so that every row of the graph is as long.
        np.copyto(ends, own, where=ends < 0)
        lengths = np.tile(np.hypot(*_MOVES.T) * stride * passable.resolution, (count, 1))
        if tolls is not None:
            lengths *= tolls[self.cells][np.minimum(own, ends)]
        starts = np.arange(count + 1, dtype=np.int32) * len(_MOVES)
        self._graph = csr_array((lengths.ravel(), ends.ravel(), starts), shape=(count, count))
        self._tree = KDTree(self.points, balanced_tree=False, compact_nodes=False)

    def cut_off(self) -> Mask:
        """The nodes outside the largest connected part."""
        parts = connected_components(self._graph, directed=False)[1]
        return np.asarray(parts != np.bincount(parts).argmax())

    def nearest(self, points: Floats) -> Ints:
        return np.asarray(self._tree.query(points)[1])

    def within(self, point: Floats, reach: float) -> Ints:
        return np.array(self._tree.query_ball_point(point, reach, return_sorted=False), int)

    def borders(self, nodes: Ints, reach: float) -> Ints:
        """The pairs of these nodes whose nearest floor meets, as indices into them."""
        owners = dijkstra(
            self._graph, indices=nodes, min_only=True, return_predecessors=True, limit=reach
        )[2]
        numbers = np.full(len(self.points), -1)
        numbers[nodes] = np.arange(len(nodes))
        pairs = np.where(owners < 0, -1, numbers[owners.clip(0)])[np.array(self._graph.nonzero())]
        return np.asarray(pairs.T[(pairs[0] < pairs[1]) & (pairs[0] >= 0)])

    def routes_from(self, points: Floats) -> "Routes":
        """Routes to every node from one point, or from the nearest of several."""
        sources = np.atleast_1d(self.nearest(points))
        lengths, previous, _ = dijkstra(
            self._graph, indices=sources, min_only=True, return_predecessors=True
        )
        return Routes(self.points, lengths, previous)


@dataclass(frozen=True)
class Routes:
    points: Floats
    lengths: Floats
    """Metres to each node; infinite where it cannot be reached."""
    previous: Ints

    def path(self, node: int) -> Floats:
        return self.points[self.nodes(node)]

    def nodes(self, node: int) -> list[int]:
        """From the source to `node`."""
        return traced(self.previous, node)

    def between(self, nodes: Ints) -> Floats:
        """Metres between each two of these nodes, by way of where their routes part."""
        metres, trails = self.lengths[nodes], [nodes]
        while (earlier := self.previous[trails[-1]]).max() >= 0:
            trails.append(np.where(earlier >= 0, earlier, trails[-1]))
        step = max(0.8, metres.max() / 30)
        marks = np.arange(step, metres.max(), step)[:, None]
        rows = (self.lengths[trails] > marks[..., None]).sum(axis=1)
        at = self.points[np.take_along_axis(np.array(trails), rows, axis=0)] @ (1, 1j)
        at = np.where(marks <= metres, at, np.nan).astype(np.complex64)
        shared = (np.abs(at[:, None] - at[..., None]) < 0.7).sum(axis=0) * step
        return np.asarray(metres[:, None] + metres - 2 * shared)

    def short_of(self, barred: Mask) -> "Routes":
        """Without those that pass one of these nodes."""
        earlier = np.where(self.previous >= 0, self.previous, np.arange(len(barred)))
        for _ in range(len(barred).bit_length()):
            barred, earlier = barred | barred[earlier], earlier[earlier]
        return Routes(self.points, np.where(barred, np.inf, self.lengths), self.previous)

    def set_off(self, nodes: Ints) -> Floats:
        """The bearing on which the route to each node leaves the source."""
        far = (self.lengths > SET_OFF) & (self.previous >= 0)
        early = np.where(far, self.previous, np.arange(len(far)))
        while far[early[nodes]].any():
            early = early[early]
        return angle_of(self.points[early[nodes]] - self.points[self.lengths.argmin()])
