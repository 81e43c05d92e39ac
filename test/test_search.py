"""Whole searches with the shipped policy, seeing through the sensor model."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from scoa_ros.dialogue.history import SILENCES
from scoa_ros.dialogue.replies import Nobody, Reply
from scoa_ros.evaluation.houses import evaluate
from scoa_ros.files import shipped
from scoa_ros.policy.network import Batch
from scoa_ros.policy.policies import Frontier, Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.robot import SimulatedRobot
from scoa_ros.sim.sensor import ModelledEyes, SensorModel

SEEDS = range(300, 320)


@pytest.fixture(scope="module")
def eyes_for(words):
    model = SensorModel.read(shipped("models/sensor.json"))
    return lambda e: ModelledEyes(model, words, e.house, np.random.default_rng(e.house.seed))


@pytest.fixture
def run(policy, eyes_for):
    def one(person, seed=300, robot_kind=SimulatedRobot, chooser=policy, **limits):
        episode = Episode.scored(seed)
        robot = robot_kind(episode.body(), eyes_for(episode))
        return search(Agent(episode.target, chooser), robot, person, **limits)

    return one


def test_asking_beats_the_nearest_frontier(policy, eyes_for):
    ours = evaluate(SEEDS, policy, eyes_for)
    baseline = evaluate(SEEDS, Frontier(policy.network), eyes_for)["metrics"]
    assert ours["metrics"]["success"] >= 0.85
    assert ours["metrics"]["robot_seconds"] < 0.75 * baseline["robot_seconds"]
    assert baseline["questions"] == 0 < ours["metrics"]["questions"]
    assert [e["outcome"] for e in ours["episodes"] if not e["has_target"]] == ["not_found"] * 2
    assert evaluate(SEEDS[:2], policy, eyes_for)["episodes"] == ours["episodes"][:2]


def test_with_nobody_there_it_answers_itself_and_soon_stops_waiting(run):
    record = run(Nobody(), seed=309).to_json()
    early = [question for question in record["questions"] if question["panorama"] < 10]
    assert sum(question["aloud"] for question in early) == SILENCES
    assert {question["self_answer"] for question in record["questions"]} <= {"yes", "no"}
    json.dumps(record, allow_nan=False)


def test_stop_ends_the_search_with_no_further_goal(run):
    class Weary:
        def ask(self, question):
            return Reply.STOP

    stopped = run(Weary())
    assert stopped.outcome is Outcome.CANCELLED
    assert len(stopped.goals) == len(stopped.panoramas) - 1


def test_a_robot_that_cannot_move_fails_and_never_repeats_a_goal(run):
    class Stuck(SimulatedRobot):
        def go(self, goal):
            return False

    stuck = run(Nobody(), robot_kind=Stuck)
    assert stuck.outcome is Outcome.FAILED
    assert len({goal[:2] for goal in stuck.goals}) == len(stuck.goals)


def test_the_time_limit_is_no_claim_that_the_house_is_searched(run):
    assert "time ran out" in run(Nobody(), time_limit=5).reason


def test_a_batch_thinks_as_each_situation_does_alone(run, policy):
    situations = []

    class Noting(Scoa):
        def choose(self, situation):
            situations.append(situation)
            return super().choose(situation)

    run(Nobody(), seed=309, chooser=Noting(policy.network), time_limit=200)
    mute = replace(situations[0], yes=situations[0].yes[:0], question_headings=np.zeros(0))
    situations.append(mute)
    assert len({len(situation.places) for situation in situations}) > 1
    with torch.no_grad():
        together = policy.network(Batch(situations))
        for row, situation in enumerate(situations):
            alone, count = policy.network(Batch([situation])), len(situation.places)
            torch.testing.assert_close(
                together.action[row, :count], alone.action[0], atol=5e-3, rtol=0
            )
            torch.testing.assert_close(
                together.uncertainty[row], alone.uncertainty[0], atol=5e-3, rtol=0
            )
    assert together.state.isfinite().all()
    assert policy.choose(mute).question is None
