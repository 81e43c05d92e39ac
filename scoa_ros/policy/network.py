"""The `robot` configuration's network.

It keeps a belief about which unvisited place is nearest to the target. The prior is learned from
the map's shape and from where things are kept; answers are added to it by Bayes's rule. Each head
starts from what that belief implies and learns a correction.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor, nn

from scoa_ros.dialogue.evidence import TRUST
from scoa_ros.policy.situation import LEAD_FEATURES, PLACE_FEATURES, TALK_FEATURES, Situation

NEIGHBOURHOOD = 1.5
"""Metres. A panorama from one place searches for those about this near to it as well."""
LOOK_METRES = 2.5
"""How far the robot could drive in the time that a panorama takes."""
_WORD, _MEANING, _HIDDEN = 512, 16, 64
_NEVER = -1e4
_SHARPNESS = 5.0


class Batch:
    """Situations padded to one size. It has the fields of `Situation`, as tensors."""

    target: Tensor
    words: Tensor
    views: Tensor
    view_mask: Tensor
    places: Tensor
    points: Tensor
    metres: Tensor
    set_offs: Tensor
    nearby: Tensor
    evidence: Tensor
    yes: Tensor
    question_headings: Tensor
    talk: Tensor

    def __init__(self, situations: Sequence[Situation]) -> None:
        for field in fields(Situation):
            setattr(self, field.name, padded([getattr(s, field.name) for s in situations]))
        self.is_place = padded([np.ones(len(s.places)) for s in situations]) > 0
        self.is_question = padded([np.ones(len(s.yes)) for s in situations]) > 0


def padded(arrays: Sequence[np.ndarray]) -> Tensor:
    shape = np.max([array.shape for array in arrays], axis=0).clip(1)
    whole = np.zeros((len(arrays), *shape), np.float32)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(whole)


@dataclass(frozen=True)
class Thoughts:
    belief: Tensor
    """Log probabilities of places."""
    action: Tensor
    """Log probabilities of going to each."""
    uncertainty: Tensor
    """The entropy of the direction in which the action sets off, as a share of its maximum."""
    ask: Tensor
    """WeTA: the log odds of asking."""
    information: Tensor
    """WaTA: the nats that each question is expected to give."""
    askable: Tensor
    """Questions whose answer would change the action."""
    self_answer: Tensor
    """Self-QA: the log odds of a yes to each question."""
    self_lean: Tensor
    """What that adds to the belief's own odds."""
    state: Tensor

    @property
    def trial(self) -> Tensor:
        """Log probabilities of places in training's searches. The robot takes the likeliest, so
        these are sharper than `action`, which would wander."""
        return (_SHARPNESS * self.action).log_softmax(-1)

    def log_chance(self, asked: Tensor, place: Tensor) -> Tensor:
        """Of asking, or else of not asking and going to `place`."""
        gate = nn.functional.logsigmoid(torch.where(asked, self.ask, -self.ask))
        return gate * self.askable.any(-1) + self.trial.gather(1, place[:, None])[:, 0] * ~asked


def mlp(inputs: int, outputs: int, *, silent: bool = False) -> nn.Module:
    """A `silent` one starts by giving zeros."""
    last = nn.Linear(_HIDDEN, outputs)
    if silent:
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.SiLU(), last)


class Network(nn.Module):
    STATE = _HIDDEN + 7 + TALK_FEATURES

    def __init__(self) -> None:
        super().__init__()
        self.meaning = nn.Linear(_WORD, _MEANING)
        self.kept_near = mlp(3 * _MEANING + 1, _MEANING)
        self.view_slot = nn.Parameter(torch.randn(3, 1, _MEANING) * 0.1 + 1)
        self.place = mlp(PLACE_FEATURES + 3 * _MEANING, _HIDDEN)
        self.context = mlp(3 * _HIDDEN, _HIDDEN)
        self.prior = nn.Linear(_HIDDEN, 1)
        self.decoder = mlp(_HIDDEN + 4, 1, silent=True)
        self.decisiveness = nn.Parameter(torch.ones(2))
        self.wata = mlp(_HIDDEN + _MEANING + 4, 1, silent=True)
        self.self_qa = mlp(_HIDDEN + _MEANING + 4, 1, silent=True)
        self.weta = mlp(7 + TALK_FEATURES, 1, silent=True)
        self.lead = mlp(LEAD_FEATURES, 1)

    def forward(self, batch: Batch) -> Thoughts:
        apart = torch.cdist(batch.points, batch.points)
        # Places whose routes differ in length are on two sides of a wall.
        apart = torch.maximum(apart, (batch.metres[..., None] - batch.metres[:, None]).abs())
        kernel = torch.exp(-apart / NEIGHBOURHOOD) * batch.is_place[:, None]
        places, views = self._encode(batch, kernel)
        outside = _NEVER * ~batch.is_place
        belief = (self.prior(places)[..., 0] + batch.evidence + outside).log_softmax(-1)

        # The other heads read the belief but may not bend it, so that it stays calibrated.
        places, chances = places.detach(), belief.detach().exp()
        cost = (batch.metres + LOOK_METRES).log()
        turn = batch.set_offs.abs() / math.pi
        aligned = torch.cos(batch.set_offs[..., None] - batch.set_offs[:, None]).relu() ** 4
        that_way = (aligned @ chances[..., None])[..., 0]
        around = (kernel @ chances[..., None])[..., 0]
        extras = torch.stack([cost - 2, turn, that_way, around], dim=-1)
        liking = self.decoder(torch.cat([places, extras], dim=-1))[..., 0]
        liking = liking - self.decisiveness[1] * cost + outside

        def preference(beliefs: Tensor) -> Tensor:
            """Beliefs x places. Search theory's index: the chance of finding over the cost."""
            return self.decisiveness[0] * (beliefs @ kernel.mT + 1e-6).log() + liking[:, None]

        action = preference(chances[:, None])[:, 0].log_softmax(-1)
        with torch.no_grad():
            says_yes = torch.sigmoid(torch.tensor(TRUST)) * (2 * batch.yes - 1) + 1 - batch.yes
            joint = torch.stack([says_yes, 1 - says_yes]) * chances[:, None]
            replies = joint.sum(-1)
            information = _entropy(replies[0]) - (_entropy(says_yes) * chances[:, None]).sum(-1)
            then = torch.stack([preference(after).argmax(-1) for after in joint])
            rows, now = torch.arange(len(action))[:, None], action.argmax(-1, keepdim=True)
            askable = batch.is_question & (apart[rows, then[0], then[1]] > NEIGHBOURHOOD)
            detours = batch.metres[rows, now] + apart[rows, now, then] - batch.metres[rows, then]
            saved = (replies * detours).sum(0).log1p()
            true_yes = (batch.yes * chances[:, None]).sum(-1).logit(1e-3)
            that_way = (aligned @ action.exp()[..., None])[..., 0]
            entropy = -(action.exp() * (that_way + 1e-9).log()).sum(-1)
            uncertainty = (entropy / math.log(5)).clamp(0, 1)

        summary = (chances[..., None] * places).sum(1)
        about = (batch.yes * chances[:, None]) @ places
        numbers = torch.stack([information * 3, saved, true_yes / 3, replies[0]], dim=-1)
        questions = torch.cat(
            [about, _facing(views, batch.question_headings).detach(), numbers], dim=-1
        )
        information = information + self.wata(questions)[..., 0] / 4
        self_lean = self.self_qa(questions)[..., 0]

        best = (information.detach() + _NEVER * ~askable).argmax(-1, keepdim=True)
        stakes = [uncertainty[:, None], numbers[rows, best][:, 0], cost[rows, now] - 2]
        stakes = torch.cat([*stakes, around[rows, now], batch.talk], dim=-1)  # type: ignore[assignment]
        return Thoughts(
            belief=belief,
            action=action,
            uncertainty=uncertainty,
            ask=self.weta(stakes)[:, 0],
            information=information,
            askable=askable,
            self_answer=true_yes + self_lean,
            self_lean=self_lean,
            state=torch.cat([summary, stakes], dim=-1),  # type: ignore[list-item]
        )

    def _encode(self, batch: Batch, kernel: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each place, and one for each of the 12 headings of views."""
        target, words = self.meaning(4 * batch.target)[:, None], self.meaning(4 * batch.words)
        likeness = batch.words @ batch.target[..., None]
        pairs = torch.cat([target.expand_as(words), words, target * words, likeness], dim=-1)
        relation = self.kept_near(pairs)
        views = (batch.views @ relation) * batch.view_mask[..., None]
        views = (views.unflatten(1, (3, 12)) * self.view_slot).sum(1)
        that_way = _facing(views, batch.set_offs)
        inputs = [batch.places, batch.nearby @ relation, that_way, target.expand_as(that_way)]
        places = self.place(torch.cat(inputs, dim=-1))
        local = kernel @ places / (kernel.sum(-1, keepdim=True) + 1e-6)
        weights = batch.is_place / batch.is_place.sum(-1, keepdim=True)
        overall = (weights[:, None] @ places).expand_as(places)
        return places + self.context(torch.cat([places, local, overall], dim=-1)), views


def _facing(views: Tensor, headings: Tensor) -> Tensor:
    """The view in each heading. Views run clockwise."""
    return views[torch.arange(len(views))[:, None], (-headings * 12 / math.tau).round().long() % 12]


def _entropy(chance: Tensor) -> Tensor:
    return torch.special.entr(chance) + torch.special.entr((1 - chance).clamp(min=0))
