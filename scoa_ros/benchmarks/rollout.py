"""The `paper` network on a batch of tasks, step by step, for training and evaluation alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.benchmarks.batch import Walkers, World
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.dialogue.templates import spoken
from scoa_ros.policy.paper.network import NO, OWN, YES, PaperNetwork

_BATCH = 256
_REPLIES = {OWN: "none", YES: "yes", NO: "no"}


@dataclass(frozen=True)
class Draws:
    """All the chance in a rollout, for each task, so that no split of a batch changes any."""

    answered: Mask
    """Whether a person is there. If not, the agent answers itself."""
    lies: Mask
    """Per step, as the next two are."""
    gate: Floats
    """Gumbel noise."""
    action: Floats | None = None
    """Gumbel noise; None to take the likeliest, as an evaluation does."""
    ends: Sequence[int] = ()
    """Of the teacher's paths."""
    features: Floats | None = None
    """Dropout's masks."""
    hidden: Floats | None = None


class Step(NamedTuple):
    """For the `rows` of the batch that were still walking."""

    rows: Ints
    gate: Tensor
    """Logits."""
    asked: Tensor
    question_scores: Tensor
    answer_scores: Tensor
    logits: Tensor
    ways: Tensor
    """The number that there are, with stopping."""
    action: Tensor
    taught: Tensor
    """The teacher's action."""
    h: Tensor


def roll_out(
    network: PaperNetwork, world: World, tasks: Sequence[Task], draws: Draws
) -> tuple[list[Walk], list[Step]]:
    """The walks, and when learning their steps."""
    walkers, design, steps = Walkers(world, tasks), network.design, list[Step]()
    state, learning = network.begin([task.target for task in tasks]), draws.action is not None
    with torch.set_grad_enabled(learning and design.gate != "never"):
        encoded = network.encode_questions()

    def tensor(array: Floats | Sequence[int]) -> Tensor:
        return torch.as_tensor(np.asarray(array), device=world.device)

    for number in range(draws.lies.shape[1]):
        rows, each = walkers.rows, walkers.each()
        scene = walkers.look(None if draws.features is None else tensor(draws.features[rows]))
        scores = network.question_scores(state, scene, encoded)
        views = scores.argmax(-1)
        chosen = scene.questions.gather(1, views[:, None])[:, 0]
        gate = network.gate_logits(state, question := encoded[chosen])
        asked = network.asks(gate, tensor(draws.gate[rows, number]))
        weight = asked.detach() if design.gate == "ic3net" else asked
        if design.gate == "when2com" and learning:
            weight = gate.softmax(-1)[:, 1]

        answers, picks = np.full(len(rows), OWN), torch.stack([views, chosen], 1).tolist()
        for place in np.flatnonzero(weight.detach().cpu()):
            (task, node), (view, text), row = each[place], picks[place], rows[place]
            if draws.answered[row]:
                yes = task.lies_towards(node, math.radians(30) * view) != draws.lies[row, number]
                answers[place] = YES if yes else NO
            if not learning:
                words = {"text": spoken(design.questions[text]), "reply": _REPLIES[answers[place]]}
                walkers.walks[row].questions.append(words | {"step": number})
        state = network.hear(state, weight, question, tensor(answers))
        kept = 1 if draws.hidden is None else tensor(draws.hidden[rows])
        state, logits = network.act(state, scene, kept)

        noise = 0 if draws.action is None else tensor(draws.action[rows, number])
        action = (logits + noise).argmax(-1)
        if learning:
            taught = tensor(walkers.taught(np.take(draws.ends, rows)))
            oracle = network.answer_scores(walkers.best_next_gists(), scene, encoded)
            asking, ways = (gate, asked.detach(), scores, oracle), scene.is_way.sum(-1) + 1
            steps.append(Step(rows, *asking, logits, ways, action, taught, state.h))

        walkers.move(action.cpu().numpy())
        if not len(walkers.rows):
            break
        going = torch.where(action != walkers.stop)[0]
        state = state.of(going)._replace(last_way=scene.way_angles[going, action[going]])
    return walkers.walks, steps


@torch.no_grad()
def walk(
    network: PaperNetwork,
    world: World,
    tasks: Sequence[Task],
    *,
    steps: int,
    person: bool,
    wrong: float = 0,
) -> list[Walk]:
    """As an evaluation does: the likeliest action, and a gate that is sampled alike each time."""
    rng, walks = np.random.default_rng(0), []
    for first in range(0, len(tasks), _BATCH):
        size = len(batch := tasks[first : first + _BATCH]), steps
        draws = Draws(np.full(len(batch), person), rng.random(size) < wrong, gumbel(rng, *size, 2))
        walks += roll_out(network, world, batch, draws)[0]
    return walks


def gumbel(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.gumbel(size=shape).astype(np.float32)
