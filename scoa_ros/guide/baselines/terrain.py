"""Several houses as one set of tensors, so that walks in any of them can share a batch."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from scoa_ros.arrays import Floats
from scoa_ros.guide.atlas import Atlas

CONCEPTS, ANGLES = 192, 9
"""The terms that views are described by, and the features of a way."""


class Terrain:
    """Places are numbered through all the houses."""

    def __init__(self, atlases: Mapping[str, Atlas], views: Mapping[str, Floats]) -> None:
        """`views` are places x 8 sectors x `CONCEPTS`."""
        houses = list(atlases.values())
        firsts = np.cumsum([0, *(len(atlas.positions) for atlas in houses)]).tolist()
        self.first = dict(zip(atlases, firsts, strict=False))
        most = max(atlas.neighbours.shape[1] for atlas in houses)

        def joined(parts: list[Floats], empty: float) -> Tensor:
            pads = (((0, 0), (0, most - part.shape[1])) for part in parts)
            rows = [
                np.pad(p, pad, constant_values=empty) for p, pad in zip(parts, pads, strict=True)
            ]
            return torch.from_numpy(np.concatenate(rows))

        ends = zip(houses, firsts, strict=False)
        self.neighbours = joined(
            [np.where(a.neighbours < 0, -1, a.neighbours + n) for a, n in ends], -1
        )
        self.bearings = joined([atlas.bearings for atlas in houses], 0).float()
        self.lengths = joined([np.nan_to_num(a.lengths, posinf=1) for a in houses], 1).float()
        self.rises = joined([atlas.spans[..., 2] for atlas in houses], 0).float()
        self.positions = torch.from_numpy(np.concatenate([a.positions for a in houses])).float()
        self.views = torch.from_numpy(np.concatenate([views[name] for name in atlases]))
        self.all_round = self.views.mean(1).sqrt()

    def ways(self, places: Tensor, facing: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Where each way from each place leads, its angles, and its share in each sector."""
        count = int((self.neighbours[places] >= 0).sum(1).max().clamp(min=1))
        bearings, lengths = self.bearings[places, :count], self.lengths[places, :count]
        turn, slope = (
            bearings - facing[:, None],
            (self.rises[places, :count] / lengths * 2.5).tanh(),
        )
        waves = [wave(turn * n) for n in (1, 2, 3) for wave in (torch.sin, torch.cos)]
        angles = torch.stack([*waves, slope, slope.abs(), lengths / 2 - 1], dim=-1)
        aside = (bearings[..., None] - torch.arange(8) * math.pi / 4).cos().clamp(-1, 1).acos()
        return self.neighbours[places, :count], angles, (1.25 - aside / (math.pi / 4)).clamp(0, 1)
