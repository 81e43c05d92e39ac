"""Scoring searches in generated houses."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from tqdm import tqdm

from scoa_ros.policy.policies import Policy
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome, Run
from scoa_ros.sim.episode import TIME_LIMIT, Episode
from scoa_ros.sim.person import SimulatedPerson
from scoa_ros.sim.robot import Eyes, SimulatedRobot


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


def score(episode: Episode, policy: Policy, eyes: Eyes, *, person: bool, wrong: float) -> Score:
    body = episode.body()
    answerer = SimulatedPerson(episode, body, wrong=wrong, present=person)
    robot = SimulatedRobot(body, eyes)
    run = search(Agent(episode.target, policy), robot, answerer, time_limit=TIME_LIMIT)
    arrived = bool(episode.succeeds_at(body.pose.point)[0])
    success = run.outcome is Outcome.FOUND and arrived and body.seconds <= TIME_LIMIT
    shortest = float(episode.distance_left(episode.start.point)) if success else 0.0
    return Score(
        seed=episode.house.seed,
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


def evaluate(
    seeds: Iterable[int],
    policy: Policy,
    eyes_for: Callable[[Episode], Eyes],
    *,
    person: bool = True,
    wrong: float = 0.0,
) -> dict[str, Any]:
    scores = []
    for seed in (progress := tqdm(seeds, desc="Searching", unit="house")):
        episode = Episode.scored(seed)
        scores.append(score(episode, policy, eyes_for(episode), person=person, wrong=wrong))
        progress.set_postfix(found=sum(s.success for s in scores), refresh=False)
    return {"metrics": metrics(scores), "episodes": [asdict(s) for s in scores]}


def metrics(scores: list[Score]) -> dict[str, float | None]:
    """`false_found` covers every episode, and the others those with a target."""
    real = [s for s in scores if s.has_target]
    means = {
        name: round(float(np.mean([getattr(s, name) for s in real])), 3) if real else None
        for name in ("success", "spl", "questions", "robot_seconds")
    }
    mistakes = np.mean([s.outcome is Outcome.FOUND and not s.success for s in scores])
    return means | {"false_found": round(float(mistakes), 3)}


def _cause(episode: Episode, run: Run) -> str:
    if not episode.instances:
        return "took something else for it" if run.outcome is Outcome.FOUND else ""
    if run.outcome is Outcome.FAILED:
        return "stuck"
    if run.outcome is Outcome.FOUND:
        near = episode.distance_left(run.path[-1].point) < 1.5
        return "stopped too far from it" if near else "took something else for it"
    stood = np.array([seen.pose.point for seen in run.panoramas])
    return (
        "came near but missed it" if episode.distance_left(stood).min() < 1.5 else "never came near"
    )
