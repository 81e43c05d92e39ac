"""`scoa train houses`: searches in generated houses, seen through the sensor model."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.evidence import chance_of_yes
from scoa_ros.dialogue.questions import ROOMS, Question
from scoa_ros.files import shipped
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy.policies import Choice
from scoa_ros.policy.situation import KINDS, Situation
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome
from scoa_ros.sim.body import Body
from scoa_ros.sim.catalogue import kinds
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.house import FIRST_REPORTING_SEED, House
from scoa_ros.sim.optics import Optics
from scoa_ros.sim.person import SimulatedPerson, set_off, truth
from scoa_ros.sim.robot import SimulatedRobot
from scoa_ros.sim.sensor import ModelledEyes, SensorModel
from scoa_ros.training.lessons import Rollout, Step, Trier, Truth
from scoa_ros.training.robot import train
from scoa_ros.training.settings import Settings

_FIRST_SEED = 10_000
"""Lower seeds are left for measuring the sensor and for trying things out."""


def train_houses(out: Path, settings: Settings, models: Path | None = None) -> Path:
    words = embeddings_of([*kinds(), *LANDMARKS], models)
    House.generate(0)  # Prepares the furniture before the workers want it.
    searches = partial(_searches, SensorModel.read(shipped("models/sensor.json")), words, settings)
    return train(out, settings, searches, subject="houses", models=models)


def _searches(
    sensor: SensorModel,
    words: dict[str, Floats],
    settings: Settings,
    weights: dict[str, Floats],
    numbers: list[int],
) -> list[Rollout]:
    rollouts = []
    for number in numbers:
        rng = np.random.default_rng([settings.seed, number, 6])
        seed = int(rng.integers(_FIRST_SEED, FIRST_REPORTING_SEED))
        episode = Episode.generate(seed, absent=rng.random() < settings.absent_targets)
        body = episode.body()
        # Users name things that training never did, so the target's name is often blurred or lost.
        blur = rng.choice([0, 0.6, 5], p=[0.6, 0.25, 0.15])
        stranger = _unit(rng.choice(list(words.values()), 3).sum(axis=0))
        stranger = blur * (stranger + 0.3 * _unit(rng.normal(size=len(stranger))))
        learner = _Learner(weights, rng, episode, body, stranger)
        alone = rng.random() < settings.empty_houses
        wrong = float(rng.choice([0, settings.wrong_replies]))
        person = SimulatedPerson(episode, body, wrong=wrong, earshot=0 if alone else math.inf)
        eyes = ModelledEyes(sensor, words, episode.house, rng, Optics.any(rng))
        limit = settings.time_limit * (1 if episode.instances else 0.6)
        run = search(
            Agent(episode.target, learner), SimulatedRobot(body, eyes), person, time_limit=limit
        )
        success = run.outcome is Outcome.FOUND and episode.succeeds_at(body.pose.point)[0]
        asked = sum(exchange.ask.aloud for exchange in run.questions)
        figures = {"success": success, "seconds": body.seconds, "questions": asked}
        rollouts.append(Rollout(learner.steps, figures if episode.instances and not alone else {}))
    return rollouts


class _Learner(Trier):
    """Notes each situation beside the truth."""

    def __init__(
        self,
        weights: dict[str, Floats],
        rng: np.random.Generator,
        episode: Episode,
        body: Body,
        stranger: Floats,
    ) -> None:
        super().__init__(weights, rng)
        self.steps: list[Step] = []
        self._episode, self._body, self._stranger = episode, body, stranger

    def choose(self, situation: Situation) -> Choice:
        situation = replace(situation, target=_unit(situation.target + self._stranger))
        self.steps.append((situation, self._truth(situation)))
        return super().choose(situation)

    def _truth(self, situation: Situation) -> Truth:
        episode, pose, points = self._episode, self._body.estimate, situation.points
        plan, nothing = episode.house.plan, np.zeros(len(points))
        rooms = np.array([ROOMS.index(room.named) for room in plan.rooms])[plan.room_at(points)]
        if not episode.goal.any():
            return Truth(nothing, nothing, nothing, rooms, np.array([-1]), situation.yes[:, 0] * 0)
        left, room = episode.distance_left(points), episode.nearest_instance(pose.point).room
        way = np.array([set_off(episode, pose.point) - pose.yaw])
        kinds = np.take(KINDS, situation.question_kinds.argmax(axis=1))
        true_yes = np.select(
            [kinds == "room", kinds == "here", kinds == "confirmation"],
            [
                situation.question_rooms[:, ROOMS.index(room.named)],
                truth(episode, Question("here", "", pose)),
                episode.succeeds_at(pose.point),
            ],
            chance_of_yes(situation.question_headings, way)[:, 0],
        )
        detours = np.maximum(situation.metres + left - episode.distance_left(pose.point), 0)
        target_room = np.array([ROOMS.index(room.named)])
        return Truth(left, detours, episode.succeeds_at(points), rooms, target_room, true_yes)


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))
