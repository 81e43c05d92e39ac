"""The cheap first pass: OWL-ViT proposes boxes all round the horizon."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit, logit

from scoa_ros.arrays import Floats
from scoa_ros.geometry.pose import wrap
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.words import OWL_VIT, Words
from scoa_ros.pretrained.store import converted
from scoa_ros.pretrained.tower import Tower

TILES = 3
TILE_SPAN = math.radians(150)
"""Neighbouring tiles overlap, so that most things are whole in one of them."""
LOWEST, HIGHEST = math.radians(-50), math.radians(40)
_PATCH, _GRID = 32, 24
_SIDE = _PATCH * _GRID


@dataclass(frozen=True)
class Proposals:
    boxes: Floats
    """Rows of heading, elevation, width and height."""
    embeddings: Floats
    shifts: Floats

    def logits(self, words: Floats) -> Floats:
        """Boxes x words."""
        return self.embeddings @ words.T + self.shifts


def band(panorama: Panorama) -> tuple[float, float]:
    """The lowest and highest elevation worth looking at."""
    rows = np.flatnonzero(panorama.covered.any(axis=1))
    high, low = math.pi / 2 - np.array([rows[0], rows[-1] + 1]) * math.pi / len(panorama.image)
    return float(max(low, min(LOWEST, high - 0.5))), float(min(high, max(HIGHEST, low + 0.5)))


class Surveyor:
    def __init__(self, models: Path | None, threads: int) -> None:
        folder = converted(OWL_VIT, models)
        self.words = Words(OWL_VIT, folder, threads)
        self._tower = Tower(folder / "image.xml", threads, int8_activations=True)
        self._positions = np.load(folder / "positions.npy")

    def propose(self, panorama: Panorama) -> Proposals:
        low, high = band(panorama)
        rows = max(1, round((high - low) / TILE_SPAN * _GRID))
        across, up = np.meshgrid(
            np.linspace(TILE_SPAN / 2, -TILE_SPAN / 2, _SIDE, dtype=np.float32),
            np.linspace(high, low, rows * _PATCH, dtype=np.float32),
        )
        centres = np.arange(TILES, dtype=np.float32) * math.tau / TILES
        # Of a partial panorama, tiles that hold little or nothing are not worth their time.
        seen = panorama.covered[
            panorama.cells(across[:, ::16] + centres[:, None, None], up[:, ::16])
        ]
        own = seen[..., np.abs(across[0, ::16]) < math.pi / TILES + 0.03]
        centres = centres[own.any(axis=(1, 2))]
        tiles = np.stack([panorama.sample(across + centre, up) for centre in centres])
        # OWL-ViT learned from pictures padded at the bottom. Leaving those rows of patches out
        # of the input gives the band at a fraction of a square's cost.
        positions = self._positions[:rows].reshape(rows * _GRID, -1)
        embeddings, shifts, offsets = self._tower(tiles, positions)

        corner = np.stack(np.meshgrid(np.arange(_GRID) + 1, np.arange(rows) + 1), axis=-1)
        anchors = np.concatenate([corner, np.ones_like(corner)], axis=-1).reshape(-1, 4) / _GRID
        x, y, width, height = np.moveaxis(expit(offsets + logit(anchors.clip(0, 1 - 1e-4))), -1, 0)
        tall = (high - low) * _GRID / rows
        heading = wrap(centres[:, None] + (0.5 - x) * TILE_SPAN)
        boxes = np.stack([heading, high - y * tall, width * TILE_SPAN, height * tall], axis=-1)
        seen = panorama.covered[panorama.cells(boxes[..., 0], boxes[..., 1])]
        return Proposals(boxes[seen], embeddings[seen], shifts[seen])
