"""What the agent needs from a policy; the trained one; and the baseline that never asks."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
import torch
from scipy.special import expit

from scoa_ros.arrays import Floats, Mask
from scoa_ros.policy.network import LOOK_METRES, NEIGHBOURHOOD, Batch, Network, Thoughts
from scoa_ros.policy.situation import DUE, Situation


@dataclass(frozen=True)
class Choice:
    """With the `Thoughts` about one situation that an agent needs, as arrays."""

    belief: Floats
    leads: Floats
    action: Floats
    uncertainty: Floats
    information: Floats
    worth: Floats
    askable: Mask
    self_answer: Floats
    self_lean: Floats
    place: int = 0
    question: int | None = None
    """WaTA's."""
    eagerness: float = -np.inf
    """WeTA's: by how much that is worth more than its price."""

    @property
    def chances(self) -> Floats:
        """That stopping at each lead would succeed."""
        return np.asarray(expit(self.leads))


class Scoa:
    asks = True

    def __init__(self, network: Network) -> None:
        self.network, self.price = network, float(network.price)
        self._thrift = float(network.decisiveness[1].detach())

    def choose(self, situation: Situation) -> Choice:
        return self.choose_each([situation])[0]

    @torch.inference_mode()
    def choose_each(self, situations: Sequence[Situation]) -> list[Choice]:
        thoughts = self.network(Batch(situations))
        return [self.settle(s, _unpadded(thoughts, row, s)) for row, s in enumerate(situations)]

    def settle(self, situation: Situation, choice: Choice) -> Choice:
        choice = replace(choice, place=self._first_stop(situation, choice.action))
        if not choice.askable.any():
            return choice
        # Of the questions that pay, the one that tells most.
        paying = choice.askable & (
            choice.worth >= min(self.price, choice.worth[choice.askable].max())
        )
        best = int(np.where(paying, choice.information, -np.inf).argmax())
        return replace(choice, question=best, eagerness=float(choice.worth[best]) - self.price)

    def _first_stop(self, situation: Situation, action: Floats) -> int:
        """The best place; or one on the way to it, which costs only a detour now and a whole
        journey later."""
        best, metres = int(action.argmax()), situation.metres
        detours = np.maximum(metres + situation.apart[best] - metres[best], 0)
        cheaper = np.log((metres + LOOK_METRES) / (detours + LOOK_METRES))
        passed = (situation.apart[best] > 2 * NEIGHBOURHOOD) & (metres < metres[best])
        return int((action + self._thrift * cheaper * passed).argmax())


class Frontier(Scoa):
    """Goes to the nearest unvisited place. It judges leads as the agent does."""

    asks = False

    def settle(self, situation: Situation, choice: Choice) -> Choice:
        metres = situation.metres + 1e3 * (1 - situation.places[:, DUE]) + 1e4 * ~situation.open
        return replace(choice, place=int(metres.argmin()))


def _unpadded(thoughts: Thoughts, row: int, situation: Situation) -> Choice:
    questions, places = situation.yes.shape
    sizes = [places] * 3 + [None] + [questions] * 5
    parts = (getattr(thoughts, field.name)[row].numpy() for field in fields(Choice)[: len(sizes)])
    return Choice(
        *(part if size is None else part[:size] for part, size in zip(parts, sizes, strict=True))
    )
