"""What the `paper` configuration learns from. Equations are numbered as in docs/paper.md."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks.rollout import Step
from scoa_ros.benchmarks.scoring import NEAR
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.training.settings import PaperSettings

ASKING, MOVING, STOPPING = 1.0, 2.0, 3.0
"""The sizes of the rewards."""


def entropy(logits: Tensor) -> Tensor:
    log_chances = logits.log_softmax(-1)
    return -(log_chances.exp() * log_chances).sum(-1)


def is_unsure(logits: Tensor, ways: Tensor, margin: float) -> Tensor:
    """Equation 2, with epsilon this far below the most that the entropy could be."""
    return (entropy(logits.detach()) > ways.log() - margin).long()


def distillation(question_scores: Tensor, answer_scores: Tensor) -> Tensor:
    """Equation 6, KL(alpha Q || alpha A), from the logs of both."""
    return (question_scores.exp() * (question_scores - answer_scores)).sum()


def imitation(steps: Sequence[Step], settings: PaperSettings) -> dict[str, Tensor]:
    """The terms of equation 10, summed over the batch."""
    joined = partial(_joined, steps)
    logits = joined("logits")
    terms = {"navigation": cross_entropy(logits, joined("taught"), reduction="sum")}  # Equation 9.
    if settings.gate == "weta" and settings.weta_loss:  # Equation 3.
        label = is_unsure(logits, joined("ways"), settings.entropy_margin)
        terms["weta"] = cross_entropy(joined("gate"), label, reduction="sum")
    if settings.gate != "never" and settings.wata_loss:
        terms["wata"] = distillation(joined("question_scores"), joined("answer_scores"))
    return terms


def rewards(task: Task, walk: Walk, steps: int) -> Floats:
    """Of each step, but for its question. One that goes nowhere is the stop."""
    left = task.left[walk.nodes]
    stop = STOPPING if left[-1] < NEAR else -STOPPING
    return np.append(np.where(np.diff(left) < 0, MOVING, -MOVING), stop)[:steps]


def reinforcement(
    steps: Sequence[Step],
    earned: Sequence[Floats],
    critic: nn.Module,
    settings: PaperSettings,
) -> dict[str, Tensor]:
    """The terms of equation 11, summed over the batch. A walk that was cut off is worth what the
    critic made of its last state."""
    rows = torch.from_numpy(np.concatenate([step.rows for step in steps]))
    times = torch.cat([torch.full((len(step.rows),), time) for time, step in enumerate(steps)])
    joined = partial(_joined, steps)
    logits = joined("logits")
    action = joined("action")
    asked = joined("asked")
    values = critic(joined("h"))[:, 0]
    returns = torch.tensor(
        np.array([np.pad(row, (0, len(steps) + 1 - len(row))) for row in earned]),
        dtype=torch.float32,
    )
    returns[rows, times] -= ASKING * asked.cpu()
    cut = (times == len(steps) - 1) & (action.cpu() != logits.shape[1] - 1)
    returns[rows[cut], -1] = values.detach().cpu()[cut]
    for time in reversed(range(len(steps))):
        returns[:, time] += settings.discount * returns[:, time + 1]
    advantage = returns[rows, times].to(values.device) - values

    surprise = cross_entropy(logits, action, reduction="none")
    if settings.gate in ("weta", "ic3net"):
        surprise = surprise + cross_entropy(joined("gate"), asked.long(), reduction="none")
    return {
        "actor": (surprise * advantage.detach()).sum(),
        "critic": settings.critic_weight * (advantage**2).sum() / 2,
        "entropy": -settings.entropy_bonus * entropy(logits).sum(),
    }


def _joined(steps: Sequence[Step], name: str) -> Tensor:
    return torch.cat([getattr(step, name) for step in steps])
