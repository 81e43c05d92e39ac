"""Whole searches with the shipped policy, seeing through the sensor model."""

import json
import math
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from scoa_ros.dialogue.history import SILENCES
from scoa_ros.dialogue.replies import Nobody, Reply
from scoa_ros.evaluation.houses import Conditions, score, summary
from scoa_ros.files import shipped
from scoa_ros.perception.sighting import Sighting
from scoa_ros.policy import checkpoint
from scoa_ros.policy.network import Batch
from scoa_ros.policy.policies import Frontier, Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import search
from scoa_ros.search.record import Outcome
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.robot import SimulatedRobot
from scoa_ros.sim.sensor import ModelledEyes, SensorModel

SEEDS = range(300, 316)


def searched(policy, seeds=SEEDS, **conditions):
    runs, conditions = [], Conditions(modelled=True, **conditions)
    scores = [
        score(policy, conditions, seed, lambda _, run, __: runs.append(run)) for seed in seeds
    ]
    return summary(scores), runs


@pytest.fixture(scope="module")
def usual(policy):
    return searched(policy)


@pytest.fixture
def run(policy, words):
    def one(person, seed=300, robot_kind=SimulatedRobot, chooser=policy, **limits):
        episode, model = Episode.scored(seed), SensorModel.read(shipped("models/sensor.json"))
        eyes = ModelledEyes(model, words, episode.house, np.random.default_rng(seed))
        robot = robot_kind(episode.body(), eyes)
        return search(Agent(episode.target, chooser), robot, person, **limits)

    return one


def test_asking_beats_the_nearest_frontier(policy, usual):
    ours, baseline = usual[0], searched(Frontier(policy.network))[0]["metrics"]
    assert ours["metrics"]["success"] >= 0.85
    assert ours["metrics"]["robot_seconds"] < 0.9 * baseline["robot_seconds"]
    assert ours["metrics"]["spl"] > 1.3 * baseline["spl"]
    assert baseline["questions"] == 0 < ours["metrics"]["questions"]
    assert [e["outcome"] for e in ours["episodes"] if not e["has_target"]] == ["not_found"]
    assert searched(policy, SEEDS[:2])[0]["episodes"] == ours["episodes"][:2]


def test_no_question_is_put_twice(usual):
    for run in usual[1]:
        asked = [exchange.ask.question for exchange in run.questions if exchange.ask.aloud]
        for one, other in combinations(asked, 2):
            same_spot = (
                math.dist(one.pose[:2], other.pose[:2]) < 0.1 and one.heading == other.heading
            )
            assert one.text != other.text or (one.kind != "room" and not same_spot)


def test_it_turns_only_as_far_as_is_new_and_looks_ahead_on_the_way(usual):
    shares = [[seen.horizon.mean() for seen in run.panoramas] for run in usual[1]]
    assert {first for first, *_ in shares} == {1}
    assert np.mean([share for _, *later in shares for share in later]) < 0.8
    assert {round(seen.horizon.mean(), 1) for run in usual[1] for seen in run.glances} == {0.2}


def test_it_recovers_from_wrong_replies(policy):
    assert searched(policy, SEEDS[:8], wrong=0.25)[0]["metrics"]["success"] >= 0.6


def test_it_asks_before_leaving_earshot_and_then_stops_waiting(policy, usual):
    def early(run):
        places = (q.ask.question.pose for q in run.questions if q.ask.aloud)
        return sum(math.dist(place[:2], run.path[0][:2]) < 3 for place in places)

    runs = searched(policy, SEEDS[:8], earshot=3)[1]
    assert sum(map(early, runs)) > sum(map(early, usual[1][:8]))
    assert "room" in {q.ask.question.kind for run in runs for q in run.questions if q.ask.aloud}
    for run in runs:
        silences = [q for q in run.questions if q.ask.aloud and q.reply is Reply.NONE]
        assert sum(q.panorama < 10 for q in silences) <= SILENCES


def test_beside_stairs_it_asks_once_whether_the_target_is_up_them(run):
    class BesideStairs(SimulatedRobot):
        def look(self, target, arc):
            seen = super().look(target, arc)
            seen.sightings.append(Sighting("stairs", 0.9, 0, 0.1, 0.2, 0.2))
            seen.words["stairs"] = seen.words[target]
            return seen

    class Saying:
        def __init__(self, reply):
            self.ask = lambda question: reply if question.kind == "floor" else Reply.UNSURE

    assert "is upstairs" in run(Saying(Reply.YES), robot_kind=BesideStairs).reason
    record = run(Saying(Reply.NO), robot_kind=BesideStairs, time_limit=60).to_json()
    assert [question["text"] for question in record["questions"]].count("Is it upstairs?") == 1
    assert record["goals"]


def test_replies_lead_it_to_a_target_that_the_detector_never_sees(policy, monkeypatch):
    look = SimulatedRobot.look

    def blind(self, target, arc):
        seen = look(self, target, arc)
        return replace(seen, sightings=[s for s in seen.sightings if s.label != target])

    monkeypatch.setattr(SimulatedRobot, "look", blind)
    figures, runs = searched(policy, SEEDS[:6])
    assert figures["metrics"]["success"] >= 0.6
    assert figures["metrics"]["false_found"] == 0
    for run in (run for run in runs if run.outcome is Outcome.FOUND):
        last = run.questions[-1]
        assert ("beside me" in last.ask.question.text, last.reply) == (True, Reply.YES)


def test_a_checkpoint_of_the_first_format_opens_whole_and_searches():
    file = Path(__file__).parent / "released/robot-1.safetensors"
    network = checkpoint.load(file)
    for name, old in safetensors.torch.load_file(file).items():
        new = network.state_dict()[name]
        assert torch.equal(new[new != 0], old[old != 0])
    assert searched(Scoa(network), SEEDS[:4])[0]["metrics"]["success"] >= 0.75


def test_with_nobody_there_it_answers_itself_and_soon_stops_waiting(run):
    record = run(Nobody(), seed=309, time_limit=300).to_json()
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
        def go(self, goal, passing):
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
    parts = "yes", "question_rooms", "question_kinds", "question_headings"
    mute = replace(situations[0], **{name: getattr(situations[0], name)[:0] for name in parts})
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
    assert together.worth.isfinite().all()
    assert policy.choose(mute).question is None
