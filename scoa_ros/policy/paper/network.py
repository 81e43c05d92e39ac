"""The `paper` configuration's network. Angles run clockwise here, as Matterport's do."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.dialogue.templates import DIRECTIONS, direction_of, words_of
from scoa_ros.perception.panorama import VIEW_ELEVATIONS, VIEW_HEADINGS
from scoa_ros.policy.paper.design import Design

OWN, YES, NO = range(3)
"""Answers. The first is self-QA's: the paper's fixed yes."""
RANDOM_RATE = 0.4
_ACTION, _TILES, _NEVER = 32, 8, -1e9


class Scene(NamedTuple):
    """What B agents see: 36 views, and up to K ways on."""

    views: Tensor
    """B x 36 x features."""
    view_angles: Tensor
    view_mask: Tensor
    questions: Tensor
    """For each view, an index into the design's."""
    way_views: Tensor
    """B x K: the view that each way lies in."""
    way_angles: Tensor
    is_way: Tensor

    @classmethod
    def of(
        cls, views: Tensor, view_mask: Mask, objects: Ints, heading: Floats, ways: Floats
    ) -> "Scene":
        """The agents have these headings. `ways` is B x K x (heading, elevation), padded with NaN.
        Like the first view's, headings are from a fixed north."""
        turns = -VIEW_HEADINGS - heading[:, None]
        is_way = np.isfinite(ways[..., 0])
        ways = np.nan_to_num(ways)
        columns, rows = np.moveaxis(np.rint(ways / math.radians(30)).astype(int), -1, 0)
        arrays = (
            _angles(turns, np.broadcast_to(VIEW_ELEVATIONS, turns.shape)),
            view_mask,
            objects * len(DIRECTIONS) + direction_of(turns),
            (rows.clip(-1, 1) + 1) * 12 + columns % 12,
            _angles(ways[..., 0] - heading[:, None], ways[..., 1]),
            is_way,
        )
        return cls(views, *(torch.from_numpy(array).to(views.device) for array in arrays))


def _angles(heading: Floats, elevation: Floats) -> Floats:
    parts = np.sin(heading), np.cos(heading), np.sin(elevation), np.cos(elevation)
    return np.stack(parts, axis=-1, dtype=np.float32)


class State(NamedTuple):
    h: Tensor
    c: Tensor
    target: Tensor
    last_way: Tensor
    """Its angles."""

    def of(self, rows: Tensor) -> "State":
        return State(*(part[rows] for part in self))


class PaperNetwork(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        self.design, hidden, word, seen = design, design.hidden, design.word_size, design.features
        known = sorted({*design.targets, *words_of(" ".join(design.questions))})
        self._numbers = {text: number for number, text in enumerate(known, 1)}
        """0 is any other word."""
        self._tokens = [self._tokenised(text) for text in design.questions]
        self.words = nn.Embedding(len(known) + 1, word, padding_idx=0)
        self.start = nn.Linear(word, hidden)
        self.question_reader = nn.LSTM(word, hidden, batch_first=True)
        self.w_l = nn.Linear(word, hidden, bias=False)
        self.w_v, self.w_a = (nn.Linear(seen, hidden, bias=False) for _ in range(2))
        self.answers = nn.Embedding(3, hidden)
        self.w_d = nn.Linear(2 * hidden, hidden, bias=False)
        self.w_x, self.w_p = (nn.Linear(hidden, seen + 4 * _TILES, bias=False) for _ in range(2))
        self.action = nn.Linear(4, _ACTION)
        self.decoder = nn.LSTMCell(seen + 4 * _TILES + _ACTION, hidden)
        self.critic = _mlp(hidden, hidden, 1)
        self.gate: Any = {
            "weta": _mlp(hidden, hidden // 2, hidden // 4, hidden // 8, 2),
            "ic3net": _mlp(hidden, 2),
            "when2com": nn.ModuleList(nn.Linear(hidden, _ACTION) for _ in range(3)),
        }.get(design.gate, nn.ModuleList())

    def begin(self, targets: Sequence[str]) -> State:
        """The target's embedding, the mean over its words, also starts the state."""
        tokens = pad_sequence([self._tokenised(target) for target in targets], True)
        tokens = tokens.to(self.start.weight.device) * self.design.knows_target
        target = self.words(tokens).sum(1) / (tokens > 0).sum(1, keepdim=True).clamp(min=1)
        h = torch.tanh(self.start(target))
        return State(h, torch.zeros_like(h), target, h.new_zeros(len(h), 4))

    def encode_questions(self) -> Tensor:
        """D: a row for each question of the design."""
        tokens = pad_sequence(self._tokens, True).to(self.start.weight.device)
        read = self.question_reader(self.words(tokens))[0]
        return read[range(len(read)), [len(question) - 1 for question in self._tokens]]

    def question_scores(self, state: State, scene: Scene, encoded: Tensor) -> Tensor:
        """Equation 4: the log of alpha Q. The views' mean stands for their sum."""
        language = _against(encoded, self.w_l(state.target), scene).softmax(-1)
        vision = _against(encoded, self.w_v(scene.views.mean(1)), scene).softmax(-1)
        return (language + vision).masked_fill(~scene.view_mask, _NEVER).log_softmax(-1)

    def answer_scores(self, best_next: Tensor, scene: Scene, encoded: Tensor) -> Tensor:
        """Equation 5: the log of alpha A, from the mean view of the best next step."""
        return _against(encoded, self.w_a(best_next), scene).log_softmax(-1)

    def gate_logits(self, state: State, question: Tensor) -> Tensor:
        """Of not asking and of asking. For WeTA, the inside of equation 1."""
        kind, h = self.design.gate, state.h
        if isinstance(self.gate, nn.Sequential):
            return self.gate(h)
        if kind == "when2com":
            query, own, other = (f(x) for f, x in zip(self.gate, (h, h, question), strict=True))
            return (torch.stack([own, other], dim=1) @ query[..., None])[..., 0] / _ACTION**0.5
        odds = {
            "never": _NEVER,
            "always": -_NEVER,
            "random": math.log(RANDOM_RATE / (1 - RANDOM_RATE)),
        }
        return h.new_tensor([0, odds[kind]]).expand(len(h), 2)

    def asks(self, logits: Tensor, noise: Tensor) -> Tensor:
        """1 to ask and 0 not to, given Gumbel noise. When2com alone draws no lot."""
        return gumbel_softmax(logits, noise * (self.design.gate != "when2com"))[:, 1]

    def hear(self, state: State, asked: Tensor, question: Tensor, answer: Tensor) -> State:
        """Equation 7."""
        news = self.w_d(torch.cat([question, self.answers(answer)], dim=-1))
        return state._replace(h=state.h + asked[:, None] * news)

    def act(self, state: State, scene: Scene, kept: Tensor | float = 1) -> tuple[State, Tensor]:
        """Equation 8: the logits of the ways, and last of stopping. `kept` is dropout's mask."""
        match = _match(scene.views, scene.view_angles, self.w_x(state.h * kept))
        attention = match.masked_fill(~scene.view_mask, _NEVER).softmax(-1)[:, None]
        gist = (attention @ scene.views)[:, 0], (attention @ scene.view_angles)[:, 0].tile(_TILES)
        inputs = torch.cat([*gist, torch.tanh(self.action(state.last_way))], dim=-1)
        h, c = self.decoder(inputs, (state.h, state.c))
        ways = scene.views[torch.arange(len(h))[:, None], scene.way_views]
        logits = _match(ways, scene.way_angles, self.w_p(h * kept)).masked_fill(
            ~scene.is_way, _NEVER
        )
        return state._replace(h=h, c=c), nn.functional.pad(logits, (0, 1))

    def _tokenised(self, text: str) -> Tensor:
        return torch.tensor([self._numbers.get(word, 0) for word in words_of(text)] or [0])


def gumbel_softmax(logits: Tensor, noise: Tensor) -> Tensor:
    """Equation 1 at temperature 1: one-hot, with the gradient of the soft sample."""
    soft = (logits + noise).softmax(-1)
    return nn.functional.one_hot(soft.argmax(-1), 2) + (soft - soft.detach())


def _against(encoded: Tensor, probe: Tensor, scene: Scene) -> Tensor:
    return (probe @ encoded.T).gather(1, scene.questions).masked_fill(~scene.view_mask, _NEVER)


def _match(features: Tensor, angles: Tensor, probe: Tensor) -> Tensor:
    """[features ; tiled angles] times the probe, without building that."""
    seen, turned = probe.split([features.shape[-1], 4 * _TILES], dim=-1)
    turned = turned.unflatten(1, (_TILES, 4)).sum(1)
    return (features @ seen[..., None] + angles @ turned[..., None])[..., 0]


def _mlp(*sizes: int) -> nn.Sequential:
    layers = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])
