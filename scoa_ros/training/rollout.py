"""Searches in generated houses with the sensor model, with each decision labelled afterwards."""

from dataclasses import dataclass, field, replace

import numpy as np
import torch

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.evidence import chance_of_yes
from scoa_ros.policy.network import NEIGHBOURHOOD, Batch, Network
from scoa_ros.policy.policies import Choice, Scoa
from scoa_ros.policy.situation import Situation
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome
from scoa_ros.sim.body import SPEED, Body
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.person import SimulatedPerson, set_off
from scoa_ros.sim.robot import SimulatedRobot
from scoa_ros.sim.sensor import ModelledEyes, SensorModel
from scoa_ros.training.settings import Settings


@dataclass
class Step:
    """One call of the policy. Only `situation` was shown to it."""

    situation: Situation
    choice: Choice
    log_chance: float
    """Of the choice, when it was made."""
    seconds: float
    merit: Floats
    """Per place: 1 for the nearest to the target, falling off for the others. 0 with no target."""
    true_yes: Floats
    """Per question."""
    left: float
    """Seconds of driving that the shortest way to the target takes."""
    cost: float = 0.0
    """Seconds, with penalties, from here to the next step or to the end."""


@dataclass
class Rollout:
    steps: list[Step] = field(default_factory=list)
    leads: list[Floats] = field(default_factory=list)
    """Rows of a lead's features, then whether stopping for it would have succeeded."""
    has_target: bool = True
    has_person: bool = True
    success: bool = False
    seconds: float = 0.0
    questions: int = 0


class _Learner(Scoa):
    """Samples its choices, and notes each beside the truth."""

    def __init__(self, network: Network, episode: Episode, body: Body, stranger: Floats) -> None:
        super().__init__(network)
        self.rollout = Rollout(has_target=bool(episode.goal.any()))
        self._episode, self._body, self._stranger = episode, body, stranger

    @torch.inference_mode()
    def choose(self, situation: Situation) -> Choice:
        situation = replace(situation, target=_unit(situation.target + self._stranger))
        situation.words[0] = situation.target
        thoughts = self.network(Batch([situation]))
        ask = torch.rand(()) < thoughts.ask.sigmoid()
        place = int(thoughts.trial[0].exp().multinomial(1))
        choice = replace(self._choice(thoughts, place, ask=bool(ask)), thoughts=None)
        asked = torch.tensor([choice.question is not None])
        log_chance = float(thoughts.log_chance(asked, torch.tensor([place])))

        episode, here = self._episode, self._body.pose.point
        merit, true_yes, left = np.zeros(len(situation.points)), np.zeros(len(situation.yes)), 0.0
        if self.rollout.has_target:
            distances = episode.distance_left(situation.points)
            merit = np.exp((distances.min() - distances) / NEIGHBOURHOOD)
            way = np.array([set_off(episode, here) - self._body.estimate.yaw])
            true_yes = chance_of_yes(situation.question_headings, way)[:, 0]
            left = float(episode.distance_left(here)) / SPEED
        step = Step(situation, choice, log_chance, self._body.seconds, merit, true_yes, left)
        self.rollout.steps.append(step)
        return choice

    def judge(self, leads: Floats, stops: Floats) -> Floats:
        self.rollout.leads += list(np.column_stack([leads, self._episode.succeeds_at(stops)]))
        return super().judge(leads, stops)


def roll_out(
    seed: int, network: Network, sensor: SensorModel, words: dict[str, Floats], settings: Settings
) -> Rollout:
    rng = np.random.default_rng([seed, 6])
    torch.manual_seed(seed)
    episode = Episode.generate(seed, absent=rng.random() < settings.absent_targets)
    body = episode.body()
    # Users name things that training never did, so the target's name is often blurred or lost.
    blur = rng.choice([0, 0.6, 5], p=[0.55, 0.3, 0.15])
    stranger = blur * _unit(rng.choice(list(words.values()), 3).sum(axis=0))
    stranger = stranger + blur * 0.3 * _unit(rng.normal(size=len(stranger)))
    learner = _Learner(network, episode, body, stranger)
    rollout = learner.rollout
    rollout.has_person = rng.random() >= settings.empty_houses
    wrong = rng.choice([0, settings.wrong_replies])
    person = SimulatedPerson(episode, body, wrong=wrong, present=rollout.has_person)
    robot = SimulatedRobot(body, ModelledEyes(sensor, words, episode.house, rng))
    limit = settings.time_limit * (1 if rollout.has_target else 0.4)
    run = search(Agent(episode.target, learner), robot, person, time_limit=limit)

    rollout.success = run.outcome is Outcome.FOUND and bool(episode.succeeds_at(body.pose.point)[0])
    rollout.seconds, rollout.questions = body.seconds, sum(q.ask.aloud for q in run.questions)
    ends = [step.seconds for step in rollout.steps[1:]] + [body.seconds]
    for step, end in zip(rollout.steps, ends, strict=False):
        bother = rollout.has_person and step.choice.question is not None
        step.cost = end - step.seconds + settings.question_penalty * bother
    return rollout


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))
