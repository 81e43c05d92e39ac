"""The follower that directions are scored with. It stands in for a person: it reads them, sees
only the captions of where it stands, and takes one step at a time."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from scoa_ros.guide.baselines.terrain import ANGLES, CONCEPTS, Terrain
from scoa_ros.guide.baselines.words import PAD, Reader, Vocabulary

MAX_STEPS = 10
_WORD, _HIDDEN, _WAY, _HEADS, _SHIFTS = 64, 128, 48, 2, 12

Teacher = Callable[[Tensor], Tensor]
"""From where each walk is to where it should be next."""


class Follower(nn.Module):
    concept_of: Tensor

    def __init__(self, vocabulary: Vocabulary, concepts: list[str]) -> None:
        super().__init__()
        columns = [concepts.index(w) + 1 if w in concepts else 0 for w in vocabulary.plain]
        self.register_buffer("concept_of", torch.tensor(columns), persistent=False)
        self.embed, self.reader = nn.Embedding(len(columns), _WORD), Reader(_WORD, _HIDDEN)
        self.drop, self.view = nn.Dropout(0.3), nn.Linear(CONCEPTS, 32)
        self.begin, self.cell = (
            nn.Linear(_HIDDEN, _HIDDEN),
            nn.LSTMCell(_WAY + 32 + _HIDDEN, _HIDDEN),
        )
        self.query = nn.Linear(_HIDDEN, _HEADS * _HIDDEN + _SHIFTS)
        self.sighted = nn.Parameter(torch.zeros(_HEADS, 3))
        self.mix = nn.Linear((_HEADS + 1) * _HIDDEN + 3 * _HEADS, _HIDDEN)
        self.way = nn.Sequential(nn.Linear(ANGLES + 32 + 3 + _HEADS + 1, _WAY), nn.SiLU())
        self.wanted, self.telling = nn.Linear(_HIDDEN, _WAY + 1), nn.Linear(_HIDDEN, 1)

    def forward(
        self,
        terrain: Terrain,
        tokens: Tensor,
        places: Tensor,
        facing: Tensor,
        teacher: Teacher | None = None,
        led: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Each walk's places, and the loss. With a teacher it samples its steps, unless `led`."""
        real, each = tokens != PAD, torch.arange(len(tokens))
        words = self.drop(self.reader(self.drop(self.embed(tokens)), real))
        concepts, telling = self.concept_of[tokens], self.telling(words)[..., 0].sigmoid() * real
        state = self.begin(words[:, 0]).tanh(), torch.zeros(len(tokens), _HIDDEN)
        along = real.cumsum(1) / real.sum(1, keepdim=True)
        focus, thought = (real.cumsum(1) == 1).float(), torch.zeros_like(state[0])
        taken, walking = torch.zeros(len(tokens), _WAY), torch.ones(len(tokens), dtype=torch.bool)
        trail, loss = [places], torch.zeros(())
        for _ in range(MAX_STEPS):
            ends, angles, sectors = terrain.ways(places, facing)
            views, here = terrain.views[places], terrain.all_round[places]
            # Whether the thing that each word names is all round, and along each way.
            about = pad(here, (1, 0)).gather(1, concepts)
            ahead = sectors @ pad(views, (1, 0)).gather(2, concepts[:, None].expand(-1, 8, -1))
            seen = torch.cat([taken, self.drop(self.view(here)), thought], dim=-1)
            state = self.cell(seen, state)
            queries, shifts = self.query(state[0]).split([_HEADS * _HIDDEN, _SHIFTS], dim=-1)
            # Its attention moves on through the text from where it was.
            moved = (
                pad(focus, (_SHIFTS - 1, 0)).unfold(1, _SHIFTS, 1) @ shifts.softmax(-1)[..., None]
            )
            signs = torch.stack([(moved[..., 0] + 0.01).log() / 3, about, along], dim=1)
            logits = queries.view(-1, _HEADS, _HIDDEN) @ words.mT / 8 + 3 * self.sighted @ signs
            attention = (logits + signs[:, :1] - 1e4 * ~real[:, None]).softmax(-1)
            focus, heeded = attention[:, 0], attention * telling[:, None]
            gauges = (
                heeded @ torch.stack([about, ahead.amax(1)], dim=-1) * 4,
                attention @ along[..., None],
            )
            read = (attention @ words).flatten(1), *(gauge.flatten(1) for gauge in gauges)
            thought = self.mix(torch.cat([self.drop(state[0]), *read], dim=-1)).tanh()

            earlier = terrain.positions[torch.stack(trail, dim=1)]
            gaps = torch.cdist(terrain.positions[ends], earlier)
            outward = gaps[..., 0] - (earlier[:, -1] - earlier[:, 0]).norm(dim=-1, keepdim=True)
            own = torch.stack([gaps.amin(-1) < 0.1, outward / 2, gaps.amin(-1) / 2], dim=-1)
            matches = torch.cat([ahead @ heeded.mT * 4, ahead @ telling[..., None] / 2], dim=-1)
            ways = self.way(
                torch.cat([angles, self.drop(sectors @ self.view(views)), own, matches], -1)
            )
            wanted, stop = self.wanted(thought).split([_WAY, 1], dim=-1)
            choices = torch.cat(
                [stop, (ways @ wanted[..., None])[..., 0] - 1e4 * (ends < 0)], dim=-1
            )
            options, choice = torch.cat([places[:, None], ends], dim=-1), choices.argmax(-1)
            if teacher and led is not None:
                right = (options == teacher(places)[:, None]).int().argmax(-1)
                loss = loss + (cross_entropy(choices, right, reduction="none") * walking).mean()
                choice = torch.where(led, right, choices.softmax(-1).multinomial(1)[:, 0])
            walking = walking & (choice > 0)
            if not walking.any():
                break
            taken, facing = (
                ways[each, choice - 1],
                terrain.bearings[places, (choice - 1).clamp(min=0)],
            )
            trail.append(places := torch.where(walking, options[each, choice], places))
        return torch.stack(trail, dim=1), loss
