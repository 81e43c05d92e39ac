"""The second opinion: SigLIP takes a close look at one box of a panorama."""

from pathlib import Path

import numpy as np
from scipy.ndimage import zoom

from scoa_ros.arrays import Floats
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.survey import band
from scoa_ros.perception.towers import tower_for
from scoa_ros.perception.words import SIGLIP, Words
from scoa_ros.pretrained.store import converted

SHARP, QUICK = 12, 8
"""Patches along a crop's side, of SigLIP's own 14. A quick look costs under half of a sharp one."""
_PATCH, _BATCH = 16, 6


class Examiner:
    def __init__(self, models: Path | None, threads: int, precision: str) -> None:
        folder = converted(SIGLIP, models)
        self.words = Words(SIGLIP, folder, threads)
        self._tower = tower_for(SIGLIP, models, threads, precision)
        full = np.load(folder / "positions.npy")
        self._positions = {
            side: zoom(full, (*[side / len(full)] * 2, 1), order=1, grid_mode=True, mode="nearest")
            for side in (SHARP, QUICK)
        }

    def look(self, panorama: Panorama, boxes: Floats, patches: int) -> Floats:
        """The embedding of each box's crop."""
        low, high = band(panorama)
        crops = []
        for heading, elevation, *size in boxes:
            width, height = 1.25 * np.maximum(size, max(size) / 2) + 0.02
            top, bottom = min(elevation + height / 2, high), max(elevation - height / 2, low)
            across = np.linspace(heading + width / 2, heading - width / 2, patches * _PATCH)
            up = np.linspace(top, bottom, patches * _PATCH)
            crops.append(panorama.sample(*np.meshgrid(across, up)))
        positions = self._positions[patches].reshape(patches**2, -1)
        batches = (
            np.stack(crops[first : first + _BATCH]) for first in range(0, len(crops), _BATCH)
        )
        return np.array([row for batch in batches for row in self._tower(batch, positions)[0]])
