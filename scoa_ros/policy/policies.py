"""What the agent needs from a policy; the trained one; and the baseline that never asks."""

from dataclasses import dataclass
from typing import Protocol

import torch

from scoa_ros.arrays import Floats
from scoa_ros.policy.network import Batch, Network, Thoughts
from scoa_ros.policy.situation import Situation


@dataclass(frozen=True)
class Choice:
    place: int
    question: int | None = None
    """What to ask first, if anything."""
    self_answer: float = 0.0
    """The policy's own log odds of a yes."""
    self_lean: float = 0.0
    """The part of that which is news to its belief."""
    thoughts: Thoughts | None = None
    """For the record."""


class Policy(Protocol):
    asks: bool

    def choose(self, situation: Situation) -> Choice: ...

    def judge(self, leads: Floats, stops: Floats) -> Floats:
        """From each lead's features, the log odds that stopping at its stop would succeed."""


class Scoa:
    asks = True

    def __init__(self, network: Network) -> None:
        self.network = network

    @torch.inference_mode()
    def choose(self, situation: Situation) -> Choice:
        thoughts = self.network(Batch([situation]))
        return self._choice(thoughts, int(thoughts.action.argmax()), ask=bool(thoughts.ask > 0))

    @torch.inference_mode()
    def judge(self, leads: Floats, stops: Floats) -> Floats:
        return self.network.lead(torch.tensor(leads, dtype=torch.float32))[:, 0].numpy()

    @staticmethod
    def _choice(thoughts: Thoughts, place: int, *, ask: bool) -> Choice:
        if not (ask and thoughts.askable.any()):
            return Choice(place, thoughts=thoughts)
        best = int(thoughts.information.masked_fill(~thoughts.askable, -torch.inf).argmax())
        answer, lean = thoughts.self_answer[0, best], thoughts.self_lean[0, best]
        return Choice(place, best, float(answer), float(lean), thoughts)


class Frontier(Scoa):
    """Goes to the nearest unvisited place. It judges leads as the agent does."""

    asks = False

    def choose(self, situation: Situation) -> Choice:
        return Choice(int(situation.metres.argmin()))
