"""`scoa train cvdn|reverie --config paper`, in one process or in torchrun's several."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, distributed
from torch.optim import Adam
from tqdm import trange

from scoa_ros.benchmarks.batch import World, buildings_of
from scoa_ros.benchmarks.catalogue import BENCHMARKS
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.rollout import Draws, gumbel, roll_out, walk
from scoa_ros.benchmarks.scoring import score
from scoa_ros.benchmarks.tasks import Task
from scoa_ros.benchmarks.views import commonest_words, views_of
from scoa_ros.dialogue.templates import words_of
from scoa_ros.errors import ScoaError
from scoa_ros.policy.paper import writer
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.training import paper_losses as losses
from scoa_ros.training.journal import WEIGHTS, Journal, network_of
from scoa_ros.training.resuming import load_state
from scoa_ros.training.settings import PaperSettings

_TRIALS, _LARGEST_GRADIENT, _WRITERS_VIEWPOINTS = 1000, 40.0, 500


def train_paper(
    benchmark: str,
    data: Data,
    out: Path,
    settings: PaperSettings,
    features: Path | None = None,
    models: Path | None = None,
) -> Path:
    """Gives the checkpoint that did best on the held-out training houses."""
    rank, ranks = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    if settings.batch < ranks:
        raise ScoaError(f"The batch is too small for {ranks} processes. Raise it.")
    recipe = asdict(settings) | {"benchmark": benchmark, "images": bool(features)}
    # Only the first process reads or writes `out`, so the others may be on other machines.
    state = load_state(out, recipe, out / WEIGHTS) if rank == 0 else {}
    every = BENCHMARKS[benchmark].training(data, settings.teacher)
    tasks, trials = _split(every, settings.held_out)
    words = [] if features else commonest_words(data, buildings_of(tasks), settings.caption_words)
    buildings = buildings_of(tasks + trials)
    world = World(buildings, *views_of(data, buildings, features or words, models))
    if rank == 0 and not state:
        state = _start(world, tasks, words, settings)

    with ExitStack() as stack:
        device, state = _join(ranks, state, stack)
        network, world = network_of(state, "weights").to(device), world.to(device)
        optimiser = Adam(network.parameters(), weight_decay=settings.weight_decay, fused=True)
        if done := state["done"]:
            optimiser.load_state_dict(state["optimiser"])
        journal = stack.enter_context(closing(Journal(out, recipe, state))) if rank == 0 else None
        total, merit = settings.iterations, "goal_progress" if benchmark == "cvdn" else "success"
        bar = trange(done + 1, total + 1, initial=done, total=total, disable=not journal)
        for number in bar:
            terms = _learn(network, world, tasks, settings, number, slice(rank, None, ranks))
            cooling = min(1, 1.25 * (total + 1 - number) / total)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * cooling
            optimiser.step()
            if not journal:
                continue
            journal.plot("loss", {name: term * ranks for name, term in terms.items()}, number)
            if number % settings.check_every == 0 or number == total:
                person = settings.answered_share == 1
                walks = walk(network, world, trials, steps=settings.steps, person=person)
                metrics = score(trials, walks, settings.teacher)["metrics"]
                journal.plot("held_out", metrics, number)
                journal.save(network, optimiser, number, metrics[merit])
                bar.set_postfix({f"held-out {merit}": metrics[merit]})
    return out / WEIGHTS


def _join(ranks: int, state: dict, stack: ExitStack) -> tuple[torch.device, dict]:
    """This process's device, and the first process's state."""
    gpus, local, states = torch.cuda.device_count(), int(os.environ.get("LOCAL_RANK", 0)), [state]
    device = torch.device(f"cuda:{local % gpus}" if gpus else "cpu")
    if ranks > 1:
        # Unlike NCCL, Gloo lets processes share a GPU, and joins machines with and without one.
        distributed.init_process_group("gloo")
        stack.callback(distributed.destroy_process_group)
        distributed.broadcast_object_list(states)
    return device, states[0]


def _split(tasks: list[Task], count: int) -> tuple[list[Task], list[Task]]:
    """Tasks to learn from, and some of other houses. It is the same split for every seed."""
    buildings, rng = buildings_of(tasks), np.random.default_rng(0)
    if len(buildings) < 2:
        raise ScoaError("The data has episodes of fewer than two training houses. Give more.")
    count = min(count, max(len(buildings) // 4, 1))
    held = {buildings[n] for n in rng.permutation(len(buildings))[:count]}
    trials = [task for task in tasks if task.building in held]
    trials = [trials[n] for n in rng.permutation(len(trials))[:_TRIALS]]
    return [task for task in tasks if task.building not in held], trials


def _start(world: World, tasks: Sequence[Task], words: list[str], settings: PaperSettings) -> dict:
    some = np.random.default_rng(settings.seed).permutation(len(world.views))[:_WRITERS_VIEWPOINTS]
    views = world.views[some].flatten(0, 1).float()
    things = torch.from_numpy(world.objects[some].ravel())
    design = Design(
        features=views.shape[1],
        caption_words=words,
        targets=sorted({word for task in tasks for word in words_of(task.target)}),
        questions=writer.questions(views, things, settings.seed),
        hidden=settings.hidden,
        word_size=settings.word_size,
        gate=settings.gate,
        knows_target=settings.knows_target,
        steps=settings.steps,
    )
    torch.manual_seed(settings.seed)
    return {
        "design": asdict(design),
        "weights": PaperNetwork(design).state_dict(),
        "done": 0,
        "best": -np.inf,
    }


def _learn(
    network: PaperNetwork,
    world: World,
    tasks: Sequence[Task],
    settings: PaperSettings,
    number: int,
    share: slice,
) -> dict[str, float]:
    """Leaves the whole batch's gradient of equation 12 in the network. `share` is ours to run."""
    rng, size = np.random.default_rng([settings.seed, number]), (settings.batch, settings.steps)
    batch = [tasks[n] for n in rng.integers(len(tasks), size=settings.batch)]

    def dropout(rate: float, width: int) -> np.ndarray:
        kept = rng.random((len(batch), width))[share] >= rate
        return kept / np.float32(1 - rate)

    draws = Draws(
        answered=(rng.random(len(batch)) < settings.answered_share)[share],
        lies=np.zeros(size, bool)[share],
        gate=gumbel(rng, *size, 2)[share],
        action=gumbel(rng, *size, world.ways.shape[1] + 1)[share],
        ends=[task.path(settings.teacher)[-1] for task in batch[share]],
        features=dropout(settings.feature_dropout, network.design.features),
        hidden=dropout(settings.dropout, settings.hidden),
    )
    walks, steps = roll_out(network, world, batch[share], draws)
    earned = [
        losses.rewards(*pair, settings.steps) for pair in zip(batch[share], walks, strict=True)
    ]
    terms = losses.imitation(steps, settings)
    terms |= losses.reinforcement(steps, earned, network.critic, settings)
    if number <= settings.imitation_share * settings.iterations:
        del terms["actor"]  # An untaught walker earns least by stopping at once, and learns that.
    terms = {name: term / settings.batch for name, term in terms.items()}
    gradients = torch.autograd.grad(
        torch.stack(list(terms.values())).sum(), list(network.parameters()), materialize_grads=True
    )
    flat: Tensor = torch.cat([gradient.flatten() for gradient in gradients])
    if distributed.is_initialized():
        distributed.all_reduce(flat)
    if not (norm := flat.norm()).isfinite():
        raise ScoaError("The training has diverged. Lower learning_rate, and give another --out.")
    parts = (flat * min(1, _LARGEST_GRADIENT / norm)).split([g.numel() for g in gradients])
    for weights, part in zip(network.parameters(), parts, strict=True):
        weights.grad = part.view_as(weights)
    return {name: term.item() for name, term in terms.items()}
