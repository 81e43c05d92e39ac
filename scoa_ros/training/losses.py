"""What the policy learns from. Equations are numbered as in docs/policy.md."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from scoa_ros.dialogue.evidence import TRUST
from scoa_ros.policy.network import LOOK_METRES, Batch, Network, Thoughts, mlp, padded
from scoa_ros.training.rollout import Step

SECONDS = 50.0
"""The unit of costs and values."""
_CLIP = 0.2


class Lesson:
    """Steps as tensors: what the policy saw, what it did, and the truth."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.batch = Batch([step.situation for step in steps])
        self.merit = padded([step.merit for step in steps])
        self.true_yes = padded([step.true_yes for step in steps])
        self.has_target = self.merit.any(-1)
        self.asked = torch.tensor([step.choice.question is not None for step in steps])
        self.place = torch.tensor([step.choice.place for step in steps])
        self.log_chance = torch.tensor([step.log_chance for step in steps])
        self.left = torch.tensor([step.left / SECONDS for step in steps])


class Critic(nn.Module):
    """The cost still to come. It may know the truth, since it is not shipped."""

    def __init__(self) -> None:
        super().__init__()
        self.net = mlp(Network.STATE + 3, 1, silent=True)

    def forward(self, thoughts: Thoughts, lesson: Lesson) -> Tensor:
        foresight = (thoughts.belief.exp() * lesson.merit).sum(-1)
        truth = torch.stack([lesson.left, lesson.has_target, (foresight + 0.01).log() / 2], dim=-1)
        return lesson.left + self.net(torch.cat([thoughts.state, truth], dim=-1).detach())[:, 0]


def knowledge(thoughts: Thoughts, lesson: Lesson) -> Tensor:
    """The belief, WaTA and self-QA against the truth (equations 5 and 6)."""
    batch, sharp = lesson.batch, lesson.merit**3
    nearest = sharp / (sharp.sum(-1, keepdim=True) + 1e-9)
    belief = -(nearest * thoughts.belief).sum(-1).mean()
    with torch.no_grad():
        # What the true answer to each question would have taught about the true place.
        agrees = torch.where(lesson.true_yes[..., None] > 0.5, batch.yes, 1 - batch.yes)
        likelihood = agrees * np.exp(TRUST) + 1 - agrees
        expected = (likelihood * thoughts.belief.exp()[:, None]).sum(-1).log()
        taught = (likelihood.log() * nearest[:, None]).sum(-1) - expected
    real = batch.is_question & lesson.has_target[:, None]
    wata = _mean((thoughts.information - taught) ** 2, real)
    self_qa = _mean(log_loss(thoughts.self_answer, lesson.true_yes, reduction="none"), real)
    return belief + wata + self_qa


def imitation(thoughts: Thoughts, lesson: Lesson, entropy_threshold: float) -> Tensor:
    """WeTA against its entropy label (equations 2 and 3), and the action against a teacher
    (equation 9) who prefers places by their merit for the cost."""
    worth = lesson.merit * 8 / (lesson.batch.metres + LOOK_METRES)
    navigation = -(worth * thoughts.action).sum(-1).sum() / (worth.sum() + 1e-9)
    unsure = (thoughts.uncertainty > entropy_threshold).float()
    weta = _mean(log_loss(thoughts.ask, unsure, reduction="none"), thoughts.askable.any(-1))
    return navigation + weta


def actor(thoughts: Thoughts, lesson: Lesson, advantage: Tensor) -> Tensor:
    """Equation 11, with the ratio clipped so that each step can be learned from more than once."""
    ratio = (thoughts.log_chance(lesson.asked, lesson.place) - lesson.log_chance).exp()
    gain = torch.minimum(ratio * advantage, ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage)
    return -gain.mean()


def advantages(costs: np.ndarray, values: np.ndarray, decay: float = 0.7) -> np.ndarray:
    """Generalised advantage estimates for one search, undiscounted: what each step saved."""
    saved = values - costs - np.append(values[1:], 0)
    for step in reversed(range(len(saved) - 1)):
        saved[step] += decay * saved[step + 1]
    return saved


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)
