"""The cheap first pass: OWL-ViT proposes boxes all round the horizon."""

import math
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.special import expit, logit

from scoa_ros.arrays import Floats, Image, Ints
from scoa_ros.geometry.pose import wrap
from scoa_ros.perception.panorama import HEADINGS, Panorama
from scoa_ros.perception.shapes import Shapes
from scoa_ros.perception.towers import tower_for
from scoa_ros.perception.words import OWL_VIT, Words
from scoa_ros.pretrained.store import converted

TILES = 3
LOWEST, HIGHEST = math.radians(-50), math.radians(40)
_PATCH, _GRID, _COLUMNS = 32, 24, 22
_PATCH_SPAN = math.radians(6.25)
"""Neighbouring tiles overlap, so that most things are whole in one of them."""
_BARE = 16.0
"""The `_detail` below which a patch is wall, floor or ceiling, and is left out."""
_FEWEST, _MOST = 0.35, 0.7
"""Shares of the patches that are kept, however dim or busy the room is."""
_FILLED = 0.95


class Tile(NamedTuple):
    centre: float
    details: Floats
    shapes: Shapes


def band(panorama: Panorama) -> tuple[float, float]:
    """The lowest and highest elevation worth looking at."""
    rows = np.flatnonzero(panorama.covered.any(axis=1))
    high, low = math.pi / 2 - np.array([rows[0], rows[-1] + 1]) * math.pi / len(panorama.image)
    return float(max(low, min(LOWEST, high - 0.5))), float(min(high, max(HIGHEST, low + 0.5)))


class Surveyor:
    def __init__(self, models: Path | None, threads: int, precision: str) -> None:
        folder = converted(OWL_VIT, models)
        self.words = Words(OWL_VIT, folder, threads)
        self._tower = tower_for(OWL_VIT, models, threads, precision)
        self._positions = np.load(folder / "positions.npy")

    def propose(self, panorama: Panorama, done: list[Tile], *, whole: bool = True) -> Shapes:
        """Adds to `done` the tiles that it lacks; of a panorama that is not yet `whole`, only
        those that are filled."""
        horizon, centres = panorama.horizon(), {tile.centre for tile in done}
        due = [
            centre
            for centre in np.arange(TILES, dtype=np.float32) * math.tau / TILES
            if centre not in centres
            and horizon[np.abs(wrap(HEADINGS - centre)) < math.pi / TILES].mean()
            > (0 if whole else _FILLED)
        ]
        if due:
            done += self._survey(panorama, np.array(due), [tile.details for tile in done])
        return Shapes.joined([tile.shapes for tile in done])

    def _survey(self, panorama: Panorama, centres: Floats, earlier: list[Floats]) -> list[Tile]:
        low, high = band(panorama)
        rows, span = max(1, round((high - low) / _PATCH_SPAN)), _COLUMNS * _PATCH_SPAN
        across, up = np.meshgrid(
            np.linspace(span / 2, -span / 2, _COLUMNS * _PATCH, dtype=np.float32),
            np.linspace(high, low, rows * _PATCH, dtype=np.float32),
        )
        pictures = [panorama.sample(across + centre, up) for centre in centres]
        middles = np.s_[_PATCH // 2 :: _PATCH, _PATCH // 2 :: _PATCH]
        seen = panorama.covered[
            panorama.cells(across[middles] + centres[:, None, None], up[middles])
        ]
        # Of a partial panorama, a tile that shows only its overlap is not worth its time.
        own = np.abs(across[middles][0]) < math.pi / TILES
        seen &= seen[..., own].any(axis=(1, 2), keepdims=True)
        detail = np.array([_detail(picture) for picture in pictures])
        details = np.concatenate([*earlier, detail[seen]])
        bounds = np.quantile(details if len(details) else 0, [1 - _MOST, 1 - _FEWEST])
        kept, tiles = seen & (detail >= np.clip(_BARE, *bounds)), []
        for number, centre in enumerate(centres):
            shapes = Shapes()
            if kept[number].any():
                patches = self._patches(pictures[number], *np.nonzero(kept[number]))
                (x, y, width, height), embeddings, shifts = patches
                heading, tall = wrap(centre + span / 2 - x * _PATCH_SPAN), (high - low) / rows
                boxes = np.stack([heading, high - y * tall, width * _PATCH_SPAN, height * tall], -1)
                rivals = (embeddings @ self.words.everyday.T + shifts).max(axis=1)
                shapes = Shapes(boxes, embeddings, shifts, rivals, np.full(len(boxes), np.nan))
                shapes = shapes[panorama.covered[panorama.cells(*boxes.T[:2])]]
            tiles.append(Tile(centre, detail[number][seen[number]], shapes))
        return tiles

    def _patches(self, tile: Image, rows: Ints, columns: Ints) -> tuple[Floats, Floats, Floats]:
        """A box, in patches, from each patch named. A transformer knows where a patch lies only by
        its position embedding, so any choice of them can be fed as one strip."""
        strip = tile.reshape(-1, _PATCH, _COLUMNS, _PATCH, 3)[rows, :, columns]
        outputs = self._tower(strip.reshape(1, -1, _PATCH, 3), self._positions[rows, columns])
        embeddings, shifts, offsets = (output[0] for output in outputs)
        anchors = np.stack([columns + 1, rows + 1, *[np.ones_like(rows)] * 2], axis=-1) / _GRID
        return _GRID * expit(offsets + logit(anchors)).T, embeddings, shifts


def _detail(tile: Image) -> Floats:
    """How much each patch and its neighbours vary. The black beyond a picture makes no edge."""
    half = cv2.pyrDown(tile)
    lit = cv2.erode(cv2.cvtColor(half, cv2.COLOR_RGB2GRAY), np.ones((7, 7), np.uint8)) > 0
    edges = cv2.morphologyEx(half, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    strength = np.square(reduce(np.maximum, cv2.split(edges)) * lit, dtype=np.float32)
    shrink = 2 / _PATCH
    own = np.sqrt(cv2.resize(strength, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA))
    return np.asarray(own + cv2.blur(own, (3, 3)) / 2)
