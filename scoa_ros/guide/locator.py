"""From a description to a distribution over places.

Untrained, it is a likelihood from the words that a description shares with what was seen. Training
adds corrections, and better guesses at the room and the things that each place has.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from scoa_ros.arrays import Floats
from scoa_ros.guide.clues import CLAUSE_FEATURES, FACTS, SCENE_FEATURES, TERM_FEATURES, Index
from scoa_ros.guide.lexicon import ROOMS, term_for
from scoa_ros.policy.network import mlp

_NAMED_ROOM = 12.0
"""How much likelier the first room that a person names is to be theirs."""


@dataclass(frozen=True)
class Belief:
    joint: Floats
    """Places x `ROOMS`: where the person is."""
    near: Floats
    """Places x `THINGS`: the chance that one is near."""
    said: list[str]
    """The description's terms."""
    known: list[str]
    """Those that name something in the house."""

    @property
    def places(self) -> Floats:
        return np.asarray(self.joint.sum(axis=1))


class Locator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.term = mlp(TERM_FEATURES, 1, silent=True)
        self.clause = mlp(CLAUSE_FEATURES, 1, silent=True)
        self.facts = nn.Sequential(nn.Dropout(0.2), mlp(SCENE_FEATURES, len(FACTS), silent=True))
        self.eval()

    def forward(self, by_term: Tensor, by_clause: Tensor) -> Tensor:
        """Log probabilities of each place. A long description is no surer for repeating itself."""
        terms = (
            (by_term[..., 0] + self.term(by_term)[..., 0]).sum(0) * 2 / (len(by_term) + 1) ** 0.4
        )
        parts = self.clause(by_clause)[..., 0].sum(0) / len(by_clause) ** 0.5
        return (terms + parts).log_softmax(0)

    def fact_logits(self, scenes: Tensor, guesses: Tensor) -> tuple[Tensor, Tensor]:
        """Of rooms, and of near things. `guesses` are the atlas's own chances."""
        shift, count = self.facts(scenes), len(ROOMS)
        rooms, near = (guesses[:, :count] + 1e-4).log(), guesses[:, count:].logit(1e-3)
        return rooms + shift[:, :count], near + shift[:, count:]

    @torch.inference_mode()
    def facts_of(self, index: Index) -> Floats:
        rooms, near = self.fact_logits(*fact_inputs(index))
        return torch.cat([rooms.softmax(-1), near.sigmoid()], dim=-1).numpy()

    @torch.inference_mode()
    def locate(self, index: Index, description: str) -> Belief:
        facts = self.facts_of(index)
        clues = index.clues(description, facts)
        places = self(torch.from_numpy(clues.by_term), torch.from_numpy(clues.by_clause)).exp()
        rooms, near = np.split(facts, [len(ROOMS)], axis=1)
        named = [term for term in clues.terms if term in map(term_for, ROOMS[:-1])][:1]
        rooms = rooms * [_NAMED_ROOM if [term_for(room)] == named else 1 for room in ROOMS]
        joint = rooms * (places.numpy() / rooms.sum(axis=1))[:, None]
        known = [term for term, sure in zip(clues.terms, clues.known, strict=True) if sure > 0.3]
        return Belief(joint, near, clues.terms, known)


def fact_inputs(index: Index) -> tuple[Tensor, Tensor]:
    guesses = np.hstack([index.atlas.rooms, index.atlas.near])
    return torch.tensor(index.scenes).float(), torch.tensor(guesses).float()
