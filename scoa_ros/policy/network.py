"""The `robot` configuration's network.

It keeps a belief about which known place is nearest to the target, and in what kind of room that
is. The prior is learned from the map's shape and from where things are kept; answers are added to
it by Bayes's rule. Each head starts from what that belief implies and learns a correction.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from scoa_ros.dialogue.evidence import TRUST
from scoa_ros.dialogue.history import TALK_FEATURES
from scoa_ros.dialogue.questions import ROOMS
from scoa_ros.perception.shapes import WORD_SIZE
from scoa_ros.policy.situation import (
    FLOOR_FEATURES,
    GRAPH_FEATURES,
    KINDS,
    LEAD_FEATURES,
    Situation,
)

NEIGHBOURHOOD = 1.5
"""Metres. A panorama from one place searches for those about this near to it as well."""
LOOK_METRES = 2.5
"""How far the robot could drive in the time that a panorama takes."""
WORTH_METRES = 3.0
"""The unit of a question's worth."""
PLACE_INPUTS = FLOOR_FEATURES + GRAPH_FEATURES + LEAD_FEATURES + 1
_MEANING, _HIDDEN = 16, 64
_NEVER = -1e4
_ABOUT = 4 + len(KINDS) + 4


class Batch:
    """Situations padded to one size. It has the fields of `Situation`, as tensors."""

    def __init__(self, situations: Sequence[Situation]) -> None:
        for field in fields(Situation):
            arrays = [getattr(situation, field.name) for situation in situations]
            shared = field.name == "words" and all(array is arrays[0] for array in arrays)
            setattr(self, field.name, padded(arrays[:1] if shared else arrays))
        self.is_place = padded([np.ones(len(s.places)) for s in situations]) > 0
        self.is_question = padded([np.ones(len(s.yes)) for s in situations]) > 0

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Tensor: ...


def padded(arrays: Sequence[np.ndarray]) -> Tensor:
    shape = np.max([array.shape for array in arrays], axis=0).clip(1)
    whole = np.zeros((len(arrays), *shape), np.float32)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(whole)


@dataclass(frozen=True)
class Thoughts:
    joint: Tensor
    """Log probabilities of the target by each place, in each kind of room."""
    belief: Tensor
    """The same by place alone."""
    rooms: Tensor
    """Log probabilities of the kind of room that each place is itself in."""
    leads: Tensor
    """Log odds that stopping at each lead would succeed."""
    action: Tensor
    """Log probabilities of going to each place."""
    uncertainty: Tensor
    """The entropy of the direction in which the action sets off, as a share of its maximum."""
    after: Tensor
    """The belief, as probabilities, after a yes and after a no to each question."""
    information: Tensor
    """WaTA: the nats that each question is expected to give."""
    worth: Tensor
    """WeTA: the driving that each is expected to save, in `WORTH_METRES`."""
    askable: Tensor
    """Questions whose answer would change what the robot does."""
    self_answer: Tensor
    """Self-QA: the log odds of a yes to each question."""
    self_lean: Tensor
    """What that adds to the belief's own odds."""


def mlp(inputs: int, outputs: int, *, silent: bool = False) -> nn.Module:
    """A `silent` one starts by giving zeros."""
    last = nn.Linear(_HIDDEN, outputs)
    if silent:
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.SiLU(), last)


class Network(nn.Module):
    price: Tensor
    """The worth above which a question is put."""

    def __init__(self) -> None:
        super().__init__()
        self.meaning = nn.Linear(WORD_SIZE, _MEANING)
        self.kept_near = mlp(3 * _MEANING + 1, _MEANING)
        self.kept_in = nn.Linear(WORD_SIZE, len(ROOMS))
        self.telling = nn.Parameter(torch.ones(()))
        self.any_room = nn.Parameter(torch.zeros(len(ROOMS)))
        self.view_slot = nn.Parameter(torch.randn(3, 1, _MEANING) * 0.1 + 1)
        self.place = mlp(PLACE_INPUTS + 3 * _MEANING, _HIDDEN)
        self.context = mlp(3 * _HIDDEN, _HIDDEN)
        self.district = mlp(3 * _HIDDEN, _HIDDEN, silent=True)
        self.room = nn.Linear(_HIDDEN, len(ROOMS) + 1)
        self.prior = nn.Linear(_HIDDEN, 1)
        self.decoder = mlp(_HIDDEN + 4, 1, silent=True)
        self.decisiveness = nn.Parameter(torch.ones(2))
        self.wata = mlp(_HIDDEN + _MEANING + _ABOUT, 1, silent=True)
        self.self_qa = mlp(_HIDDEN + _MEANING + _ABOUT, 1, silent=True)
        self.weta = mlp(3 + TALK_FEATURES + _ABOUT, 1, silent=True)
        self.lead = mlp(LEAD_FEATURES + 3, 1)
        self.register_buffer("price", torch.zeros(()))

    def kept(self, words: Tensor) -> Tensor:
        """Where things are kept: the log of how much likelier than usual each kind of room is."""
        lift = self.kept_in(8 * words)
        return lift - (lift + self.any_room.log_softmax(-1)).logsumexp(-1, keepdim=True)

    def forward(self, batch: Batch) -> Thoughts:
        kernel = torch.exp(-batch.apart / NEIGHBOURHOOD) * batch.is_place[:, None]
        places, views = self._encode(batch, kernel)
        rooms, beyond = self.room(places).split([len(ROOMS), 1], dim=-1)
        marks = batch.nearby[..., 1:] @ self.kept(batch.words)[:, : batch.nearby.shape[-1] - 1]
        rooms = (rooms + self.telling * marks).log_softmax(-1)
        # The target is in a place's own room, or in one beyond it that has not been seen.
        hosts = torch.logaddexp(
            logsigmoid(-beyond) + rooms, logsigmoid(beyond) + self.any_room.log_softmax(-1)
        )
        hosts = hosts + (self.kept(batch.target) + batch.room_evidence)[:, None]
        prior = self.prior(places) + (batch.evidence + _NEVER * ~batch.is_place)[..., None]
        joint = (prior + hosts).flatten(1).log_softmax(-1).view_as(hosts)
        belief = joint.logsumexp(-1)

        # The other heads read the belief but may not bend it, so that it stays calibrated.
        places, chances = places.detach(), belief.detach().exp()
        around = (kernel @ chances[..., None])[..., 0]
        fit = hosts.logsumexp(-1).detach().clamp(-6, 6) / 2
        # Not the belief itself: that takes it for granted that the house holds the target.
        unmoved = (belief.detach() - batch.evidence).log_softmax(-1)
        moved = (belief.detach() - unmoved - batch.leads[..., -1]).clamp(-6, 4) / 2
        context = torch.stack([moved, fit - (fit * chances).sum(-1, True), fit], dim=-1)
        leads = self.lead(torch.cat([batch.leads, context], dim=-1))[..., 0] + batch.leads[..., -1]

        cost = (batch.metres + LOOK_METRES).log()
        turn = batch.set_offs.abs() / math.pi
        aligned = torch.cos(batch.set_offs[..., None] - batch.set_offs[:, None]).relu() ** 4
        that_way = (aligned @ chances[..., None])[..., 0]
        extras = torch.stack([cost - 2, turn, that_way, around], dim=-1)
        liking = self.decoder(torch.cat([places, extras], dim=-1))[..., 0]
        liking = liking - self.decisiveness[1] * cost + _NEVER * (1 - batch.open)

        def preference(beliefs: Tensor) -> Tensor:
            """Beliefs x places. Search theory's index: the chance of finding over the cost."""
            return self.decisiveness[0] * (beliefs @ kernel.mT + 1e-6).log() + liking[:, None]

        action = preference(chances[:, None])[:, 0].log_softmax(-1)
        with torch.no_grad():
            yes = batch.yes + batch.question_rooms @ hosts.softmax(-1).mT
            says_yes = torch.sigmoid(torch.tensor(TRUST)) * (2 * yes - 1) + 1 - yes
            after = torch.stack([says_yes, 1 - says_yes]) * chances[:, None]
            replies = after.sum(-1)
            after = after / (replies[..., None] + 1e-9)
            information = _entropy(replies[0]) - (_entropy(says_yes) * chances[:, None]).sum(-1)

            rows, now = torch.arange(len(action))[:, None], action.argmax(-1, keepdim=True)
            then, likeliest = (
                torch.stack([preference(a).argmax(-1) for a in after]),
                after.argmax(-1),
            )
            # A place that is closed is not gone to, but the search may yet end there.
            ends_elsewhere = (batch.open[rows, likeliest] == 0).any(0) & _differ(batch, likeliest)
            askable = batch.is_question & (_differ(batch, then) | ends_elsewhere)
            # Going by one place when the target is by another.
            detours = batch.metres[..., None] + batch.apart - batch.metres[:, None]
            saved = (replies * detours[rows, now, then]).sum(0).clamp(min=0).log1p()
            astray = ((chances[:, None] @ detours) * chances[:, None]).sum(-1)
            narrowed = astray - (replies * ((after @ detours) * after).sum(-1)).sum(0)
            true_yes = (yes * chances[:, None]).sum(-1).logit(1e-3)
            that_way = (aligned @ action.exp()[..., None])[..., 0]
            entropy = -(action.exp() * (that_way + 1e-9).log()).sum(-1)
            uncertainty = (entropy / math.log(5)).clamp(0, 1)

        numbers = torch.stack([information * 3, saved, true_yes / 3, replies[0]], dim=-1)
        closed = (chances * (1 - batch.open)).sum(-1, keepdim=True)
        stakes = torch.broadcast_tensors(
            narrowed / WORTH_METRES, astray.clamp(min=0).log1p(), closed, chances.amax(-1, True)
        )
        more = torch.cat([batch.question_kinds, torch.stack(stakes, dim=-1)], dim=-1)
        about = (yes * chances[:, None]) @ places
        pointed = _facing(views, batch.question_headings).detach()
        questions = torch.cat([about, pointed, numbers, more], dim=-1)
        self_lean = self.self_qa(questions)[..., 0]

        state = torch.cat([cost[rows, now] - 2, around[rows, now], batch.talk], dim=-1)
        each = (len(rows), numbers.shape[1], -1)
        gate = [uncertainty[:, None, None].expand(each), numbers, state[:, None].expand(each), more]
        return Thoughts(
            joint=joint,
            belief=belief,
            rooms=rooms,
            leads=leads,
            action=action,
            uncertainty=uncertainty,
            after=after,
            information=information + self.wata(questions)[..., 0] / 4,
            worth=self.weta(torch.cat(gate, dim=-1))[..., 0],
            askable=askable,
            self_answer=true_yes + self_lean,
            self_lean=self_lean,
        )

    def _encode(self, batch: Batch, kernel: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each place, and one for each of the 12 headings of views."""
        target, count = self.meaning(4 * batch.target)[:, None], batch.nearby.shape[-1] - 1
        marks = batch.words[:, :count]
        words = torch.cat([target, self.meaning(4 * marks).expand(len(target), -1, -1)], dim=1)
        likeness = nn.functional.pad((batch.target[:, None] @ marks.mT).mT, (0, 0, 1, 0), value=1)
        pairs = torch.cat([target.expand_as(words), words, target * words, likeness], dim=-1)
        relation = self.kept_near(pairs)
        views = (batch.views @ relation) * batch.view_mask[..., None]
        views = (views.unflatten(1, (3, 12)) * self.view_slot).sum(1)
        that_way = _facing(views, batch.set_offs)
        told = (batch.evidence[..., None] / 3).clamp(min=-3)
        own = [batch.places, batch.leads, told]
        seen = [batch.nearby @ relation, that_way, target.expand_as(that_way)]
        places = self.place(torch.cat([*own, *seen], dim=-1))
        for layer, weights in (self.context, kernel), (self.district, kernel**0.3):
            local = weights @ places / (weights.sum(-1, keepdim=True) + 1e-6)
            shares = batch.is_place / batch.is_place.sum(-1, keepdim=True)
            overall = (shares[:, None] @ places).expand_as(places)
            places = places + layer(torch.cat([places, local, overall], dim=-1))
        return places, views


def _differ(batch: Batch, places: Tensor) -> Tensor:
    """Whether the place after a yes is far from the place after a no."""
    return (
        batch.apart[torch.arange(len(batch.apart))[:, None], places[0], places[1]] > NEIGHBOURHOOD
    )


def _facing(views: Tensor, headings: Tensor) -> Tensor:
    """The view in each heading. Views run clockwise."""
    return views[torch.arange(len(views))[:, None], (-headings * 12 / math.tau).round().long() % 12]


def _entropy(chance: Tensor) -> Tensor:
    return torch.special.entr(chance) + torch.special.entr((1 - chance).clamp(min=0))
