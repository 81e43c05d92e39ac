"""A house as the guide knows it: places, the ways between them, and what was seen from each."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.geometry.pose import angle_of, wrap

NEAR = 3.0
"""Metres within which a thing is near a person, and a person is located."""


@dataclass(frozen=True, eq=False)
class Atlas:
    """N places. None of it is ground truth."""

    positions: Floats
    """N x 3."""
    neighbours: Ints
    """N x K: where one can walk straight to, or -1."""
    lines: list[str]
    """Short texts about things that were seen."""
    seen: Ints
    """N x S: those that hold at each place."""
    weights: Floats
    """N x S: how much each counts. One caption of a view counts 1."""
    landmarks: Floats
    """N x sectors x `THINGS`: how surely each lies in each direction, anticlockwise from +x."""
    rooms: Floats
    """N x `ROOMS`: the chance of being in each."""
    near: Floats
    """N x `THINGS`: the chance that one is near."""

    @cached_property
    def spans(self) -> Floats:
        """N x K x 3: to each neighbour."""
        return np.asarray(self.positions[self.neighbours] - self.positions[:, None])

    @cached_property
    def lengths(self) -> Floats:
        return np.where(self.neighbours < 0, np.inf, np.linalg.norm(self.spans, axis=-1))

    @cached_property
    def bearings(self) -> Floats:
        return angle_of(self.spans)

    @cached_property
    def graph(self) -> csr_array:
        real, count = self.neighbours >= 0, len(self.positions)
        ends = np.nonzero(real)[0], self.neighbours[real]
        return csr_array((self.lengths[real] + 1e-6, ends), shape=(count, count))

    @cached_property
    def metres(self) -> csr_array:
        """Along the ways, between places that are at most three times `NEAR` apart."""
        return csr_array(np.nan_to_num(dijkstra(self.graph, limit=3 * NEAR) + 1e-6, posinf=0))

    @cached_property
    def within_reach(self) -> csr_array:
        return self._kernel(self.metres.data < NEAR)

    @cached_property
    def close_about(self) -> csr_array:
        return self.around(1.5)

    def around(self, spread: float) -> csr_array:
        """What averages a value over the places about each."""
        kernel = self._kernel(np.exp(-0.5 * (self.metres.data / spread) ** 2))
        return csr_array(kernel / kernel.sum(axis=1)[:, None])

    def facing(self, place: int | Ints, bearing: float | Floats) -> Floats:
        """The landmarks that way."""
        return self._within(place, self._aside(bearing) <= math.pi / 7)

    def singled_out(self, places: Ints, bearings: Floats) -> Floats:
        """The landmarks that way, less those that are seen in another direction too."""
        elsewhere = self._within(places, self._aside(bearings) > math.pi / 2.5)
        return self.facing(places, bearings) - elsewhere / 2

    def _aside(self, bearing: float | Floats) -> Floats:
        count = self.landmarks.shape[1]
        return np.abs(wrap(np.asarray(bearing)[..., None] - np.arange(count) * math.tau / count))

    def _within(self, place: int | Ints, sectors: Mask) -> Floats:
        return np.asarray((sectors[..., None] * self.landmarks[place]).max(axis=-2))

    def _kernel(self, values: Floats) -> csr_array:
        layout = self.metres.indices, self.metres.indptr
        return csr_array((values.astype(np.float32), *layout), shape=self.metres.shape)
