"""The paper's generator: sequence to sequence with attention, from a path's steps to words."""

import torch
from torch import Tensor, nn

from scoa_ros.guide.baselines.terrain import ANGLES, CONCEPTS, Terrain
from scoa_ros.guide.baselines.words import END, PAD, UNKNOWN, Reader

_WORD, _HIDDEN, _MOST_TOKENS = 64, 128, 50


class Speaker(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.drop, self.embed = nn.Dropout(0.2), nn.Embedding(words, _WORD)
        self.step = nn.Linear(ANGLES + 2 * CONCEPTS, _WORD)
        self.reader, self.writer = Reader(_WORD, _HIDDEN), nn.LSTM(_WORD, _HIDDEN, batch_first=True)
        self.query, self.mix = nn.Linear(_HIDDEN, _HIDDEN), nn.Linear(2 * _HIDDEN, _HIDDEN)
        self.out = nn.Linear(_HIDDEN, words)

    def read(self, terrain: Terrain, paths: Tensor, facing: Tensor) -> tuple[Tensor, Tensor]:
        """Each step's vector, and whether it is real. A path is padded with its last place."""
        steps, each = [], torch.arange(len(paths))
        for places, following in zip(paths.T, [*paths.T[1:], paths.T[-1]], strict=True):
            ends, angles, sectors = terrain.ways(places, facing)
            taken, way = (ends == following[:, None]).max(-1)
            ahead = (sectors[each, way, None] @ terrain.views[places])[:, 0]
            moving = torch.cat([3 * angles[each, way], ahead], dim=-1) * taken[:, None]
            steps.append(torch.cat([moving, terrain.all_round[places]], dim=-1))
            facing = terrain.bearings[places, way]
        real = nn.functional.pad(paths.diff() != 0, (1, 0), value=True)
        return self.reader(self.drop(self.step(torch.stack(steps, dim=1))), real), real

    def forward(self, route: tuple[Tensor, Tensor], tokens: Tensor) -> Tensor:
        """The log probability of each token."""
        before = nn.functional.pad(tokens[:, :-1], (1, 0), value=END)
        logits = self._next(route, self.writer(self.drop(self.embed(before)))[0])
        return logits.log_softmax(-1).gather(-1, tokens[..., None])[..., 0] * (tokens != PAD)

    @torch.no_grad()
    def say(self, route: tuple[Tensor, Tensor], *, sample: bool = False) -> Tensor:
        token, state, said = torch.full((len(route[0]), 1), END), None, list[Tensor]()
        ended = torch.zeros_like(token, dtype=torch.bool)
        while len(said) < _MOST_TOKENS and not ended.all():
            written, state = self.writer(self.embed(token), state)
            logits = self._next(route, written)[:, 0]
            logits[:, [PAD, UNKNOWN]] = -1e4
            token = logits.softmax(-1).multinomial(1) if sample else logits.argmax(-1, True)
            said.append(token * ~ended)
            ended = ended | (token == END)
        return torch.cat(said, dim=1)

    def _next(self, route: tuple[Tensor, Tensor], written: Tensor) -> Tensor:
        steps, real = route
        attention = (self.query(written) @ steps.mT - 1e4 * ~real[:, None]).softmax(-1)
        return self.out(self.drop(self.mix(torch.cat([written, attention @ steps], dim=-1)).tanh()))
