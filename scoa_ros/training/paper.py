"""`scoa train cvdn|reverie --config paper`, in one process or in torchrun's several."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from tensorboardX import SummaryWriter
from torch import Tensor, distributed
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
from scoa_ros.policy import checkpoint
from scoa_ros.policy.paper import writer
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.training import paper_losses as losses
from scoa_ros.training.resuming import load_state, save_state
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
        raise ScoaError(
            f"A batch of {settings.batch} is too small for {ranks} processes. Raise it."
        )
    gpu = torch.cuda.is_available()
    device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if gpu else "cpu")
    recipe, file = (
        asdict(settings) | {"benchmark": benchmark, "images": bool(features)},
        out / "paper.safetensors",
    )
    tasks, trials = _split(
        BENCHMARKS[benchmark].training(data, settings.teacher), settings.held_out
    )
    words = [] if features else commonest_words(data, buildings_of(tasks), settings.caption_words)
    buildings = buildings_of(tasks + trials)
    world = World(buildings, *views_of(data, buildings, features or words, models))

    with ExitStack() as stack:
        # Only the first process reads or writes `out`, so the others may be on other machines.
        states = [
            (load_state(out, recipe, file) or _start(world, tasks, words, settings))
            if rank == 0
            else {}
        ]
        if ranks > 1:
            distributed.init_process_group(
                "nccl" if gpu else "gloo", device_id=device if gpu else None
            )
            stack.callback(distributed.destroy_process_group)
            distributed.broadcast_object_list(states)
        (state,), world = states, world.to(device)
        network = PaperNetwork(Design(**state["design"])).to(device)
        network.load_state_dict(state["weights"])
        optimiser = torch.optim.Adam(
            network.parameters(),
            settings.learning_rate,
            weight_decay=settings.weight_decay,
            fused=True,
        )
        if done := state["done"]:
            optimiser.load_state_dict(state["optimiser"])
        if rank == 0:
            curves = stack.enter_context(SummaryWriter(str(out / "curves"), purge_step=done + 1))

        total = settings.iterations
        for number in (
            bar := trange(
                done + 1, total + 1, initial=done, total=total, desc="Training", disable=rank > 0
            )
        ):
            terms = _learn(network, world, tasks, settings, number, slice(rank, None, ranks))
            cooling = min(1, 1.25 * (total + 1 - number) / total)
            optimiser.param_groups[0]["lr"] = settings.learning_rate * cooling
            optimiser.step()
            if rank > 0:
                continue
            for name, term in terms.items():
                curves.add_scalar(f"loss/{name}", term * ranks, number)
            if number % settings.check_every and number < total:
                continue
            walks = walk(
                network, world, trials, steps=settings.steps, person=settings.answered_share == 1
            )
            metrics = score(trials, walks, settings.teacher)["metrics"]
            for name, value in metrics.items():
                curves.add_scalar(f"held_out/{name}", value or 0, number)
            state |= {
                "weights": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "done": number,
            }
            if (merit := metrics["goal_progress" if benchmark == "cvdn" else "success"]) > state[
                "best"
            ]:
                state |= {
                    "best": merit,
                    "best_weights": deepcopy(state["weights"]),
                    "best_at": number,
                }
            bar.set_postfix(
                held_out=merit, best=state["best"], questions=metrics["questions_per_step"]
            )
            save_state(out, recipe, **{k: v for k, v in state.items() if k != "settings"})
            _export(state, recipe, file)
        if rank == 0:
            _export(state, recipe, file)  # In case the last run ended between those two.
    return file


def _split(tasks: list[Task], count: int) -> tuple[list[Task], list[Task]]:
    """Tasks to learn from, and some of other houses. It is the same split for every seed."""
    buildings, rng = buildings_of(tasks), np.random.default_rng(0)
    if len(buildings) < 2:
        raise ScoaError("The data has episodes of fewer than two training houses. Give more.")
    held = {
        buildings[n]
        for n in rng.permutation(len(buildings))[: min(count, max(len(buildings) // 4, 1))]
    }
    trials = [task for task in tasks if task.building in held]
    return [t for t in tasks if t.building not in held], [
        trials[n] for n in rng.permutation(len(trials))[:_TRIALS]
    ]


def _start(world: World, tasks: Sequence[Task], words: list[str], settings: PaperSettings) -> dict:
    some = np.random.default_rng(settings.seed).permutation(len(world.views))[:_WRITERS_VIEWPOINTS]
    views, things = (
        world.views[some].flatten(0, 1).float(),
        torch.from_numpy(world.objects[some].ravel()),
    )
    design = Design(
        features=views.shape[1],
        caption_words=words,
        targets=sorted({word for task in tasks for word in words_of(task.target)}),
        questions=writer.questions(views, things, settings.seed),
        **{
            name: getattr(settings, name)
            for name in ("hidden", "word_size", "gate", "knows_target", "steps")
        },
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
        return ((rng.random((len(batch), width)) >= rate) / np.float32(1 - rate)).astype(
            np.float32
        )[share]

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
    terms = losses.imitation(steps, settings) | losses.reinforcement(
        steps, earned, network.critic, settings
    )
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


def _export(state: dict, recipe: dict, file: Path) -> None:
    best = PaperNetwork(Design(**state["design"]))
    best.load_state_dict(state["best_weights"])
    checkpoint.save(best, file, settings=json.dumps(recipe), iteration=str(state["best_at"]))
