"""When the agent calls a lead found with nobody to confirm it, and where it then stops."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from scoa_ros.dialogue.replies import Nobody, Reply
from scoa_ros.geometry.grid import LETHAL, Grid
from scoa_ros.geometry.pose import Pose, angle_of, length_of
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.decisions import Found, Go
from scoa_ros.search.loop import deliberate, search
from scoa_ros.search.record import Outcome, Run

HALL = Grid(np.pad(np.zeros((400, 400), np.int8), 1, constant_values=LETHAL), 0.05, Pose(0, 0, 0))
MUG = np.array([9.0, 5.0])
AROUND = Pose(6, 5, 0), Pose(7.5, 3.5, 0), Pose(7.5, 6.5, 0)


class Judge(Scoa):
    """Gives each lead the chance that `rate` gives it."""

    def choose(self, situation):
        choice = super().choose(situation)
        chances = [self.rate(lead) for lead in self.agent._prospects.leads]
        return replace(choice, leads=logit(np.resize(chances or [0.01], len(choice.leads))))


@pytest.fixture
def agent_with(policy):
    def make(rate):
        judge = Judge(policy.network)
        judge.rate, judge.agent = rate, Agent("mug", judge)
        return judge.agent

    return make


@pytest.fixture
def view(words):
    def one(pose, score=0.0, at=MUG):
        metres, heading = float(length_of(at - pose.point)), angle_of(at - pose.point) - pose.yaw
        seen = Sighting("mug", score, float(heading), 0, 0.1 / metres, 0.1 / metres, metres, True)
        return Observation(
            pose, 0.9, [seen] * (score > 0), np.ones(36, bool), {"mug": words["mug"]}
        )

    return one


def after(agent, views, person=None):
    return [deliberate(Run("mug"), agent, seen, HALL, person or Nobody()) for seen in views][-1]


def test_a_lead_gives_way_to_the_likelier_one_that_a_visit_shows_behind_it(agent_with, view):
    ghost = MUG - (1.4, 0)
    agent = agent_with(lambda lead: 0.81 if lead.point[0] < 8.3 else 0.83)
    empty = [view(Pose(2, 15, 0))] * 10
    visit = after(agent, [*empty, view(Pose(3, 5, 0), 0.8, at=ghost)]).goal
    decision = after(agent, [view(visit, 0.8)])
    assert len(agent.memory.leads) == 2 and isinstance(decision, Go)
    found = after(agent, [view(decision.goal, 0.8)])
    assert isinstance(found, Found) and found.goal.distance_to(MUG) < 0.75


@pytest.mark.parametrize(("chance", "metres"), [(0.97, 1.05), (0.93, 0.6)])
def test_it_stops_nearer_to_a_lead_of_which_it_is_less_sure(agent_with, view, chance, metres):
    agent = agent_with(lambda _: chance)
    agent._policy.asks = False
    found = after(agent, [view(AROUND[0], 0.99)])
    assert found.sure and found.goal.distance_to(MUG) == pytest.approx(metres, abs=0.12)


@pytest.mark.parametrize(
    ("chance", "scores", "shown"),
    [
        (0.3, (0.6, 0.7, 0.6), True),
        (0.2, (0.6, 0.7, 0.6), False),
        (0.45, (0.6, 0.7, 0.2), True),
        (0.3, (0.6, 0.7, 0.2), False),
        (0.6, (0.85, 0, 0), False),
    ],
)
def test_late_in_a_search_it_takes_only_what_it_kept_seeing(
    agent_with, view, chance, scores, shown
):
    agent = agent_with(lambda _: chance)
    assert isinstance(after(agent, map(view, AROUND, scores)), Go)
    agent.hurry()
    for _ in range(3):  # A promising lead gets its two visits first.
        if isinstance(decision := after(agent, [view(Pose(15, 15, 0))]), Found):
            break
    assert isinstance(decision, Found) == shown
    assert not shown or (not decision.sure and decision.goal.distance_to(MUG) < 0.75)


def test_what_a_person_has_denied_is_never_the_best_there_is(agent_with, view):
    class Denying:
        def ask(self, question):
            return Reply.NO

    agent = agent_with(lambda _: 0.4)
    after(agent, map(view, AROUND, [0.7] * 3), Denying())
    agent.hurry()
    assert all(isinstance(after(agent, [view(Pose(15, 15, 0))]), Go) for _ in range(3))


def test_a_search_shows_its_best_lead_before_the_time_is_up_and_says_that_it_is_unsure(
    agent_with, view
):
    class Robot:
        def begin(self):
            self.poses = [AROUND[0]]

        def look(self, target, arc):
            return view(self.poses[-1], 0.7 * (self.poses[-1].distance_to(MUG) < 4))

        def go(self, goal, passing):
            self.poses.append(goal)
            return True

        def costmap(self):
            return HALL

        def trail(self):
            return self.poses

        def seconds(self):
            return 30 * len(self.poses)

    run = search(agent_with(lambda _: 0.4), Robot(), Nobody(), time_limit=300)
    assert (run.outcome, run.reason) == (Outcome.FOUND, "This may be the mug.")
    assert 240 < run.robot_seconds <= 300 and run.path[-1].distance_to(MUG) < 0.75
