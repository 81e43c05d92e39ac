"""Scoring searches in generated houses."""

import math
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from scoa_ros.evaluation.intervals import summarised
from scoa_ros.files import shipped
from scoa_ros.perception.detector import prepared, single_threaded
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome, Run
from scoa_ros.sim.body import Body
from scoa_ros.sim.catalogue import kinds, targets
from scoa_ros.sim.episode import TIME_LIMIT, Episode
from scoa_ros.sim.eyes import RenderedEyes
from scoa_ros.sim.house import House
from scoa_ros.sim.optics import USUAL, Optics
from scoa_ros.sim.person import SimulatedPerson
from scoa_ros.sim.robot import Eyes, SimulatedRobot
from scoa_ros.sim.sensor import ModelledEyes, SensorModel, in_view
from scoa_ros.workers import workers

_PASSED = 4.0
"""Metres within which a first search has come past a second's target."""


@dataclass(frozen=True)
class Conditions:
    earshot: float = math.inf
    """0 for nobody."""
    wrong: float = 0.0
    optics: Optics = USUAL
    modelled: bool = False
    """The sensor model, instead of pictures and the detector."""
    second: bool = False
    """What is scored is a second search of each house."""
    remembers: bool = True
    models: Path | None = None
    cache: Path | None = None


@dataclass(frozen=True)
class Score:
    seed: int
    target: str
    has_target: bool
    outcome: Outcome | None
    success: bool
    spl: float
    """Success weighted by path length, of Anderson et al. (2018)."""
    questions: int
    panoramas: int
    robot_seconds: float
    cause: str
    """Of a failure."""


def evaluate(seeds: Sequence[int], policy: Scoa, conditions: Conditions) -> dict[str, Any]:
    House.generate(0)  # Downloads and conversions come before the workers start.
    _words(conditions.models) if conditions.modelled else prepared(conditions.models)
    with workers() as pool:
        jobs = pool.map(partial(score, policy, conditions), seeds)
        return summary(list(tqdm(jobs, total=len(seeds), desc="Searching", unit="house")))


def summary(scores: list[Score]) -> dict[str, Any]:
    """`false_found` covers every episode, and the others those with a target."""
    columns = {
        name: [getattr(s, name) for s in scores if s.has_target]
        for name in ("success", "spl", "questions", "robot_seconds")
    }
    columns["false_found"] = [s.outcome is Outcome.FOUND and not s.success for s in scores]
    return summarised(columns) | {"episodes": [asdict(s) for s in scores]}


def score(
    policy: Scoa,
    conditions: Conditions,
    seed: int,
    watch: Callable[[Episode, Run, Body], None] = lambda *_: None,
) -> Score:
    episode = Episode.scored(seed)
    body, eyes = episode.body(), _eyes(episode.house, conditions)

    def run_in(episode: Episode, body: Body, houses: Path | None) -> Run:
        person = SimulatedPerson(episode, body, wrong=conditions.wrong, earshot=conditions.earshot)
        agent = Agent(episode.target, policy, earshot=conditions.earshot or math.inf)
        robot = SimulatedRobot(body, eyes)
        return search(agent, robot, person, time_limit=TIME_LIMIT, houses=houses)

    with tempfile.TemporaryDirectory() as scratch:
        houses = Path(scratch) if conditions.second and conditions.remembers else None
        run = run_in(episode, body, houses)
        if conditions.second:
            episode = _second(episode, run)
            body = body.carried_to(episode.start)
            run = run_in(episode, body, houses)
    watch(episode, run, body)
    arrived = bool(episode.succeeds_at(body.pose.point)[0])
    success = run.outcome is Outcome.FOUND and arrived and body.seconds <= TIME_LIMIT
    shortest = float(episode.distance_left(episode.start.point)) if success else 0.0
    return Score(
        seed=seed,
        target=episode.target,
        has_target=bool(episode.instances),
        outcome=run.outcome,
        success=success,
        spl=round(shortest / max(shortest, body.metres, 1e-9), 3),
        questions=sum(exchange.ask.aloud for exchange in run.questions),
        panoramas=len(run.panoramas),
        robot_seconds=round(body.seconds, 1),
        cause="" if success else _cause(episode, run),
    )


def _eyes(house: House, conditions: Conditions) -> Eyes:
    models, optics = conditions.models, conditions.optics
    if not conditions.modelled:
        return RenderedEyes(house, single_threaded(models), optics, conditions.cache)
    sensor, rng = SensorModel.read(shipped("models/sensor.json")), np.random.default_rng(house.seed)
    return ModelledEyes(sensor, _words(models), house, rng, optics)


@cache
def _words(models: Path | None) -> dict[str, np.ndarray]:
    return embeddings_of([*kinds(), *LANDMARKS], models)


def _second(first: Episode, run: Run) -> Episode:
    """For another kind of thing that stood in the first search's view, whether or not it was
    noticed, from a new start."""
    house, passed = first.house, set()
    for seen in run.panoramas:
        things, boxes = in_view(house, seen.pose)
        for thing in (house.things[n] for n in things[seen.covers(seen.pose.yaw + boxes[:, 0])]):
            if seen.pose.distance_to(thing.footprint.nearest(seen.pose.point)) < _PASSED:
                passed.add(thing.label)
    choices = [label for label in targets() if label in passed and label != first.target]
    rng = np.random.default_rng([house.seed, 7])
    return Episode.for_one_of(choices or [first.target], house, rng)


def _cause(episode: Episode, run: Run) -> str:
    if not episode.instances:
        return "took something else for it" if run.outcome is Outcome.FOUND else ""
    if run.outcome is Outcome.FAILED:
        return "stuck"
    if run.outcome is Outcome.FOUND:
        near = episode.distance_left(run.path[-1].point) < 1.5
        return "stopped too far from it" if near else "took something else for it"
    leads = np.reshape([lead[:2] for step in run.steps for lead in step.reasons.leads], (-1, 2))
    if any(
        (np.hypot(*(t.footprint.nearest(leads) - leads).T) < 0.6).any() for t in episode.instances
    ):
        return "saw it but was never sure"
    stood = np.array([seen.pose.point for seen in run.panoramas])
    return (
        "came near but missed it" if episode.distance_left(stood).min() < 1.5 else "never came near"
    )
