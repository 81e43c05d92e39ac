"""What the policy learns from. Equations are numbered as in docs/paper.md.

A simulation knows what every place and every question would have cost, so each is a label.
"""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss

from scoa_ros.policy.network import NEIGHBOURHOOD, WORTH_METRES, Network, Thoughts
from scoa_ros.policy.situation import IS_LEAD
from scoa_ros.training.lessons import Lesson

_NEAR = 2.5
"""Metres within which a belief in one place is about as good as in another."""


def total(thoughts: Thoughts, lesson: Lesson, look_metres: float) -> Tensor:
    has_target = lesson.target_room >= 0
    left = lesson.left.masked_fill(~lesson.is_place, 1e3)
    behind = left - left.amin(-1, keepdim=True)
    return (
        _knowledge(thoughts, lesson, behind, has_target)
        + _dialogue(thoughts, lesson, behind, has_target)
        + _navigation(thoughts, lesson, behind, has_target, look_metres)
    )


def kept(network: Network, words: Tensor, rooms: Tensor) -> Tensor:
    """Where things are kept, against shares of `rooms` for each word."""
    guesses = network.kept(words) + network.any_room.log_softmax(-1).detach()
    return -(rooms * guesses).sum(-1).mean()


def _knowledge(thoughts: Thoughts, lesson: Lesson, behind: Tensor, has_target: Tensor) -> Tensor:
    """The belief, the kinds of room and the leads, against the truth."""
    is_lead = lesson.leads[..., IS_LEAD] > 0
    nearest = (-2 * behind + 3 * lesson.succeeds * is_lead).softmax(-1)
    room = lesson.target_room.long().clamp(min=0)[:, None].expand(-1, behind.shape[1], -1)
    belief = -(nearest * thoughts.joint.gather(2, room)[..., 0]).sum(-1, keepdim=True)
    rooms = -thoughts.rooms.gather(2, lesson.place_rooms.long()[..., None])[..., 0]
    leads = log_loss(thoughts.leads, lesson.succeeds, reduction="none")
    return _mean(belief, has_target) + _mean(rooms, lesson.is_place) / 2 + _mean(leads, is_lead)


def _dialogue(thoughts: Thoughts, lesson: Lesson, behind: Tensor, has_target: Tensor) -> Tensor:
    """WaTA against what the true answer would have taught (equations 5 and 6), WeTA against the
    driving that it would have saved (2 and 3), and self-QA against that answer."""
    before = thoughts.belief.detach().exp()[:, None]
    after = torch.where(lesson.true_yes[..., None] > 0.5, thoughts.after[0], thoughts.after[1])
    merit, detours = torch.exp(-behind / _NEAR)[..., None], lesson.detours[..., None]
    taught = ((after @ merit + 1e-3) / (before @ merit + 1e-3)).log()[..., 0]
    saved = ((before - after) @ detours)[..., 0] / WORTH_METRES
    real = lesson.is_question & has_target
    return (
        _mean((thoughts.information - taught) ** 2, real)
        + _mean((thoughts.worth - saved) ** 2, real & thoughts.askable) / 4
        + _mean(log_loss(thoughts.self_answer, lesson.true_yes, reduction="none"), real)
    )


def _navigation(
    thoughts: Thoughts, lesson: Lesson, behind: Tensor, has_target: Tensor, look_metres: float
) -> Tensor:
    """Equation 9, with a teacher who prefers places by their merit for the cost."""
    merit = torch.exp(-behind / NEIGHBOURHOOD) * lesson.open * has_target
    worth = merit / (lesson.metres + look_metres)
    return -(worth * thoughts.action).sum() / (worth.sum() + 1e-9)


def _mean(values: Tensor, where: Tensor) -> Tensor:
    return (values * where).sum() / where.sum().clamp(min=1)
