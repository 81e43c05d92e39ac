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

_PATCHES = 12
"""Along a crop's side, of SigLIP's own 14. With 8 it misses a third of staircases."""
_PATCH, _BATCH = 16, 6


class Examiner:
    def __init__(self, models: Path | None, threads: int, precision: str) -> None:
        folder = converted(SIGLIP, models)
        self.words = Words(SIGLIP, folder, threads)
        self._tower = tower_for(SIGLIP, models, threads, precision)
        full = np.load(folder / "positions.npy")
        shrink = _PATCHES / len(full)
        fewer = zoom(full, (shrink, shrink, 1), order=1, grid_mode=True, mode="nearest")
        self._positions = fewer.reshape(_PATCHES**2, -1)

    def look(self, panorama: Panorama, boxes: Floats) -> Floats:
        """The embedding of each box's crop."""
        low, high = band(panorama)
        crops = []
        for heading, elevation, *size in boxes:
            width, height = 1.25 * np.maximum(size, max(size) / 2) + 0.02
            top, bottom = min(elevation + height / 2, high), max(elevation - height / 2, low)
            across = np.linspace(heading + width / 2, heading - width / 2, _PATCHES * _PATCH)
            up = np.linspace(top, bottom, _PATCHES * _PATCH)
            crops.append(panorama.sample(*np.meshgrid(across, up)))
        batches = (
            np.stack(crops[first : first + _BATCH]) for first in range(0, len(crops), _BATCH)
        )
        return np.array(
            [row for batch in batches for row in self._tower(batch, self._positions)[0]]
        )
