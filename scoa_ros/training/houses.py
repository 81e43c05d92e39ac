"""`scoa train houses`: search, then learn, round after round. It resumes where it stopped."""

import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss
from tqdm import trange

from scoa_ros.arrays import Floats
from scoa_ros.files import shipped, write_atomically
from scoa_ros.perception.words import OWL_VIT, Words
from scoa_ros.policy import checkpoint
from scoa_ros.policy.network import Network
from scoa_ros.pretrained.store import converted
from scoa_ros.sim.catalogue import kinds
from scoa_ros.sim.house import FIRST_REPORTING_SEED, House
from scoa_ros.sim.sensor import SensorModel
from scoa_ros.training import losses
from scoa_ros.training.resuming import load_state, save_state
from scoa_ros.training.rollout import Rollout, roll_out
from scoa_ros.training.settings import Settings

_BATCH = 96
_FIRST_SEED = 10_000
"""Lower seeds are left for measuring the sensor and for trying things out."""


def train_houses(out: Path, settings: Settings, models: Path | None = None) -> Path:
    torch.manual_seed(settings.seed)
    torch.set_num_threads(1)
    network, critic = Network(), losses.Critic()
    both = torch.nn.ModuleList([network, critic])
    optimiser = torch.optim.AdamW(both.parameters(), settings.learning_rate, weight_decay=0.02)
    weights_file, log = out / "robot.safetensors", []
    if state := load_state(out, asdict(settings), weights_file):
        both.load_state_dict(state["weights"])
        optimiser.load_state_dict(state["optimiser"])
        log = state["log"]

    embeddings = Words(OWL_VIT, converted(OWL_VIT, models), 0)
    words = {name: embeddings[name] for name in kinds()}
    sensor = SensorModel.read(shipped("models/sensor.json"))
    House.generate(0)  # Prepares the furniture before the workers want it.
    houses = np.random.default_rng(settings.seed).permutation(FIRST_REPORTING_SEED - _FIRST_SEED)
    workers = len(os.sched_getaffinity(0))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _one_thread) as pool:
        done, total = len(log), settings.iterations
        rounds = trange(done, total, initial=done, total=total, desc="Training", unit="round")
        for number in rounds:
            turn = number * settings.searches + np.arange(settings.searches)
            seeds = (houses.take(turn, mode="wrap") + _FIRST_SEED).tolist()
            weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
            job = partial(_search, weights, sensor, words, settings)
            chunks = [seeds[start : start + 4] for start in range(0, len(seeds), 4)]
            rollouts = [rollout for chunk in pool.map(job, chunks) for rollout in chunk]

            progress = number / total
            optimiser.param_groups[0]["lr"] = settings.learning_rate * min(1, 1.5 * (1 - progress))
            _learn(network, critic, optimiser, rollouts, settings, number)

            log.append(_summary(rollouts))
            rounds.set_postfix(log[-1])
            state = {"weights": both.state_dict(), "optimiser": optimiser.state_dict(), "log": log}
            save_state(out, asdict(settings), state)
            checkpoint.save(network, weights_file, settings=json.dumps(asdict(settings)))
    checkpoint.save(network, weights_file, settings=json.dumps(asdict(settings)))
    write_atomically(out / "log.json", json.dumps(log).encode())
    return weights_file


def _one_thread() -> None:
    """There is a worker for each core."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    threadpool_limits(1)


def _search(
    weights: dict[str, Floats],
    sensor: SensorModel,
    words: dict[str, Floats],
    settings: Settings,
    seeds: list[int],
) -> list[Rollout]:
    network = Network()
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
    return [roll_out(seed, network, sensor, words, settings) for seed in seeds]


def _learn(
    network: Network,
    critic: losses.Critic,
    optimiser: torch.optim.Optimizer,
    rollouts: list[Rollout],
    settings: Settings,
    number: int,
) -> None:
    rng = np.random.default_rng([settings.seed, number])
    steps = [step for rollout in rollouts for step in rollout.steps]
    leads = torch.tensor(np.array([row for r in rollouts for row in r.leads]), dtype=torch.float32)
    groups = np.array_split(rng.permutation(len(steps)), len(steps) // _BATCH + 1) if steps else []
    lessons = [losses.Lesson([steps[index] for index in group]) for group in groups]

    values = np.zeros(len(steps), np.float32)
    with torch.no_grad():
        for group, lesson in zip(groups, lessons, strict=True):
            values[group] = critic(network(lesson.batch), lesson)
    costs = np.array([step.cost / losses.SECONDS for step in steps], np.float32)
    starts = np.cumsum([len(rollout.steps) for rollout in rollouts])[:-1]
    searches = zip(np.split(costs, starts), np.split(values, starts), strict=True)
    saved = np.concatenate([losses.advantages(*search) for search in searches])
    returns = torch.tensor(values - saved, dtype=torch.float32)
    # With nobody there, asking is free and changes little: it must not teach WeTA to ask.
    counts = np.repeat([r.has_person for r in rollouts], [len(r.steps) for r in rollouts])
    advantage = torch.tensor((saved - saved.mean()) / (saved.std() + 1e-6) * counts).clamp(-3, 3)

    reinforcing = number >= settings.imitation_share * settings.iterations
    for group, lesson in list(zip(groups, lessons, strict=True)) * settings.epochs:
        thoughts = network(lesson.batch)
        loss = losses.knowledge(thoughts, lesson)
        loss += smooth_l1_loss(critic(thoughts, lesson), returns[group])
        taught = losses.imitation(thoughts, lesson, settings.entropy_threshold)
        loss += (
            0.01 * taught + losses.actor(thoughts, lesson, advantage[group])
            if reinforcing
            else taught
        )
        if len(leads):
            some = leads[rng.integers(len(leads), size=256)]
            loss += binary_cross_entropy_with_logits(network.lead(some[:, :-1])[:, 0], some[:, -1])
        optimiser.zero_grad()
        loss.backward()
        for part in network, critic:
            torch.nn.utils.clip_grad_norm_(part.parameters(), 5, error_if_nonfinite=True)
        optimiser.step()


def _summary(rollouts: list[Rollout]) -> dict[str, float]:
    """Of the searches with a target and a person."""
    rows = [(r.success, r.seconds, r.questions) for r in rollouts if r.has_target and r.has_person]
    means = np.mean(rows or [(False, 0, 0)], axis=0).round(2).tolist()
    return dict(zip(("success", "seconds", "questions"), means, strict=True))
