"""The second opinion: SigLIP takes a close look at one box of a panorama."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from scipy.ndimage import zoom

from scoa_ros.arrays import Floats
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.survey import band
from scoa_ros.perception.words import SIGLIP, Words
from scoa_ros.pretrained.store import converted
from scoa_ros.pretrained.tower import Tower

SHARP, QUICK = 14, 8
"""Patches along a crop's side. A quick look costs a third, and is enough for a landmark."""
_PATCH = 16


class Examiner:
    def __init__(self, models: Path | None, threads: int) -> None:
        folder = converted(SIGLIP, models)
        self.words = Words(SIGLIP, folder, threads)
        self._tower = Tower(folder / "image.xml", threads, int8_activations=True)
        full = np.load(folder / "positions.npy")
        fewer = zoom(
            full, (QUICK / SHARP, QUICK / SHARP, 1), order=1, grid_mode=True, mode="nearest"
        )
        self._positions = {SHARP: full, QUICK: fewer}

    def looks_at(self, panorama: Panorama, boxes: Floats) -> Callable[[int, int], Floats]:
        """A function from a box's index and a number of patches to the crop's embedding."""
        low, high = band(panorama)

        @cache
        def look(box: int, patches: int) -> Floats:
            heading, elevation, *size = boxes[box]
            width, height = 1.25 * np.maximum(size, max(size) / 2) + 0.02
            top, bottom = min(elevation + height / 2, high), max(elevation - height / 2, low)
            across = np.linspace(heading + width / 2, heading - width / 2, patches * _PATCH)
            crop = panorama.sample(*np.meshgrid(across, np.linspace(top, bottom, patches * _PATCH)))
            return self._tower(crop[None], self._positions[patches].reshape(patches**2, -1))[0][0]

        return look
