"""Training the `robot` configuration: search, then learn, round after round. It resumes exactly."""

import io
import json
import math
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import trange

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import ROOMS
from scoa_ros.files import shipped, write_atomically
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy import checkpoint
from scoa_ros.policy.network import Network
from scoa_ros.settings import read_yaml
from scoa_ros.training import losses
from scoa_ros.training.lessons import Lesson, Rollout
from scoa_ros.training.resuming import load_state, save_state
from scoa_ros.training.settings import Settings
from scoa_ros.workers import workers

Searches = Callable[[dict[str, Floats], list[int]], list[Rollout]]
"""From the network's weights and the numbers of some searches. It runs in a worker."""

_BATCH, _PARTS = 48, 8
_ROUNDS_KEPT = 30
"""Each is learned from again and again, until it is this many rounds old."""


def train(
    out: Path, settings: Settings, searches: Searches, *, subject: str, models: Path | None
) -> Path:
    torch.manual_seed(settings.seed)
    torch.set_num_threads(1)
    network, recipe = Network(), asdict(settings) | {"subject": subject}
    network.price += 0.4
    optimiser = torch.optim.AdamW(network.parameters(), settings.learning_rate, weight_decay=0.05)
    weights_file, log = out / "robot.safetensors", []
    if state := load_state(out, recipe, weights_file):
        network.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
        log = state["log"]
    done, total, kept = len(log), settings.iterations, _where_things_are_kept(models)
    earlier = range(max(done - _ROUNDS_KEPT, 0), done) if done < total else []
    recent = {n: list(map(Lesson.restored, torch.load(_lessons(out, n)))) for n in earlier}

    with workers() as pool:
        rounds = trange(done, total, initial=done, total=total, desc="Training", unit="round")
        for number in rounds:
            rng = np.random.default_rng([settings.seed, number])
            weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
            turns = number * settings.searches + np.arange(settings.searches)
            parts = [part.tolist() for part in np.array_split(turns, min(_PARTS, len(turns)))]
            rollouts = [r for part in pool.map(partial(searches, weights), parts) for r in part]
            recent[number] = _sorted_into_lessons(rollouts, rng)
            recent.pop(number - _ROUNDS_KEPT, None)

            rate = settings.learning_rate * min(1, 1.5 * (1 - number / total))
            optimiser.param_groups[0]["lr"] = rate
            pile = [lesson for lessons in recent.values() for lesson in lessons]
            for pick in rng.integers(len(pile) or 1, size=settings.epochs * len(recent[number])):
                loss = losses.total(network(pile[pick]), pile[pick], settings.look_metres)
                optimiser.zero_grad()
                (loss + losses.kept(network, *kept) / 4).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 5, error_if_nonfinite=True)
                optimiser.step()

            log.append(_summary(rollouts) | {"price": round(float(network.price), 2)})
            # The price of a question settles where as many are asked as the settings allow.
            asked = log[-1].get("questions", settings.questions)
            excess = math.log((asked + 0.5) / (settings.questions + 0.5))
            network.price *= math.exp(excess * rate / settings.learning_rate * 0.5 * (number > 0))
            rounds.set_postfix(log[-1])
            torch.save(list(map(vars, recent[number])), buffer := io.BytesIO())
            write_atomically(_lessons(out, number), buffer.getvalue())
            state = {"weights": network.state_dict(), "optimiser": optimiser.state_dict()}
            save_state(out, recipe, state | {"log": log})
            _lessons(out, number - _ROUNDS_KEPT).unlink(missing_ok=True)
            checkpoint.save(network, weights_file, settings=json.dumps(recipe))
    checkpoint.save(network, weights_file, settings=json.dumps(recipe))
    write_atomically(out / "log.json", json.dumps(log).encode())
    for number in range(total):
        _lessons(out, number).unlink(missing_ok=True)
    return weights_file


def _lessons(out: Path, number: int) -> Path:
    return out / f"lessons-{number}.pt"


def _sorted_into_lessons(rollouts: list[Rollout], rng: np.random.Generator) -> list[Lesson]:
    """Steps with about as many places go together, so that little is padding."""
    steps = [step for rollout in rollouts for step in rollout.steps]
    order = np.argsort([len(s.places) * rng.uniform(1, 1.6) for s, _ in steps])
    groups = np.array_split(order, len(steps) // _BATCH + 1)
    return [Lesson([steps[index] for index in group]) for group in groups if len(group)]


def _where_things_are_kept(models: Path | None) -> tuple[torch.Tensor, torch.Tensor]:
    table = read_yaml(shipped("config/kept.yaml"))
    words = embeddings_of([name for names in table.values() for name in names], models)
    rooms = torch.tensor([[name in table[room] for room in ROOMS] for name in words]) + 0.01
    return torch.tensor(np.array([*words.values()])), rooms / rooms.sum(-1, keepdim=True)


def _summary(rollouts: list[Rollout]) -> dict[str, float]:
    names = dict.fromkeys(name for rollout in rollouts for name in rollout.figures)
    columns = {name: [r.figures[name] for r in rollouts if name in r.figures] for name in names}
    return {name: round(float(np.mean(column)), 2) for name, column in columns.items()}
