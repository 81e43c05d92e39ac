"""Whether two costmaps are of the same house, in the same frame."""

import numpy as np

from scoa_ros.geometry.grid import LETHAL, UNKNOWN, Grid
from scoa_ros.mapping.routes import clearance

_NEAR = 0.15
_AGREEMENT, _OVERLAP, _LEAST_WALL = 0.8, 0.6, 4.0
"""Of walls that the other map can speak of; of the smaller map's walls; and metres of them."""


def same_house(one: Grid, other: Grid) -> bool:
    """Furniture may have moved, and either map may hold more of the house than the other."""
    sides = _walls_found(one, other), _walls_found(other, one)
    agrees = all(found >= max(_AGREEMENT * known, _LEAST_WALL) for found, known, _ in sides)
    return agrees and any(found >= _OVERLAP * walls for found, _, walls in sides)


def _walls_found(grid: Grid, other: Grid) -> tuple[float, float, float]:
    """Metres of a grid's walls: that the other has too, that lie in its known part, and in all."""
    walls = grid.centre(*np.nonzero(grid.cells == LETHAL))
    gaps = other.with_cells(clearance(other.cells == LETHAL, other.resolution))
    found = gaps.at(walls, outside=np.inf) <= _NEAR
    known = found | (other.at(walls, outside=UNKNOWN) != UNKNOWN)
    return (
        found.sum() * grid.resolution,
        known.sum() * grid.resolution,
        len(walls) * grid.resolution,
    )
