"""What the policy was shown in training's searches, beside the truth that it was not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
import torch
from torch import Tensor

from scoa_ros.arrays import Floats, Ints
from scoa_ros.policy.network import Batch, Network, padded
from scoa_ros.policy.policies import Choice, Scoa
from scoa_ros.policy.situation import Situation


@dataclass(frozen=True)
class Truth:
    left: Floats
    """Metres from each place to the target."""
    detours: Floats
    """That going by each would add to the shortest way."""
    succeeds: Floats
    """Whether stopping at each would."""
    place_rooms: Ints
    target_room: Ints
    """One index into `ROOMS`; with no target, -1."""
    true_yes: Floats
    """Per question."""


Step = tuple[Situation, Truth]


@dataclass
class Rollout:
    steps: list[Step] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)


class Lesson(Batch):
    """Steps as tensors, with the fields of `Truth` too."""

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__([situation for situation, _ in steps])
        for part in fields(Truth):
            setattr(self, part.name, padded([getattr(truth, part.name) for _, truth in steps]))

    @classmethod
    def restored(cls, tensors: dict[str, Tensor]) -> "Lesson":
        lesson = cls.__new__(cls)
        vars(lesson).update(tensors)
        return lesson


class Trier(Scoa):
    """Now and then it does what the policy would not, so that training meets what follows."""

    def __init__(self, weights: dict[str, Floats], rng: np.random.Generator) -> None:
        network = Network()
        network.load_state_dict({name: torch.from_numpy(part) for name, part in weights.items()})
        super().__init__(network)
        self._rng = rng

    def settle(self, situation: Situation, choice: Choice) -> Choice:
        def shaken(values: Floats, by: float) -> Floats:
            return values + by * self._rng.gumbel(size=len(values))

        tried = replace(
            choice,
            action=shaken(choice.action, 0.1),
            information=shaken(choice.information, 0.03),
            worth=choice.worth * self._rng.uniform(0.85, 1.1) + (self._rng.random() < 0.01),
        )
        return super().settle(situation, tried)
