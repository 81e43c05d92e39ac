"""Where a search may not go: near stairs, into keep-out zones, and off real maps' floors."""

import math

import numpy as np
import pytest
from staircases import kept_away

from scoa_ros.dialogue.replies import Reply
from scoa_ros.evaluation.bench.floors import read_map
from scoa_ros.geometry.grid import FREE, LETHAL, Grid
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.occupancy import inflated
from scoa_ros.mapping.routes import Roadmap
from scoa_ros.mapping.stairs import KEEP_AWAY
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.search.agent import Agent
from scoa_ros.search.decisions import Ask, Go

HALL = Grid(np.zeros((200, 200), np.int8), 0.05, Pose(-5, -5, 0))


def goals(costmap, start, policy, words, *, first=(), radius=25, most=60):
    """Where an agent goes that sees nothing more and reaches every goal."""
    agent, pose, sent = Agent("mug", policy, radius=radius), start, []
    for _ in range(most):
        sightings = [] if sent else list(first)
        agent.observe(
            Observation(
                pose,
                0.9,
                sightings,
                np.ones(36, bool),
                {"mug": words["mug"], "stairs": words["bed"]},
            ),
            costmap,
        )
        while isinstance(decision := agent.decide(), Ask):
            assert "the stairs" not in decision.question.text
            agent.hear(decision, Reply.NONE)
        if not isinstance(decision, Go):
            break
        sent.append((pose := decision.goal).point)
    return np.array(sent)


@pytest.mark.parametrize(("seed", "up"), [(102, True), (115, True), (203, False)])
def test_stairs_up_are_seen_in_the_picture_and_stairs_down_in_depth(detector, seed, up):
    assert kept_away(detector, seed, up=up, depth=not up)


def test_no_straight_way_to_a_goal_passes_seen_stairs(policy, words):
    # From 0.9 m up, the box's bottom meets the floor 2 m ahead.
    box = Sighting("stairs", 0.9, 0, 0, 0.5, 2 * math.atan(0.9 / 2))
    sent = goals(HALL, Pose(-2, 0, 0), policy, words, first=[box])
    ways = np.linspace([(-2, 0), *sent[:-1]], sent, 50)
    assert len(sent) > 3
    assert length_of(ways - (0.5, 0)).min() > KEEP_AWAY


@pytest.mark.parametrize("column", [120, 121])
def test_a_thin_keep_out_line_is_not_crossed(column):
    costmap = HALL.with_cells(HALL.cells.copy())
    costmap.cells[:, column] = LETHAL
    chart = Chart(costmap, np.zeros(2), 25)
    reached = chart.points[np.isfinite(chart.routes_from(np.zeros(2)).lengths)]
    assert 0.7 < reached[:, 0].max() < 1


def test_an_open_front_door_leads_no_further_than_the_radius(policy, words):
    street = Grid(np.zeros((600, 600), np.int8), 0.05, Pose(-15, -15, 0))
    sent = goals(street, Pose(0, 0, 0), policy, words, radius=4)
    assert 2 < length_of(sent).max() <= 4
    assert len(sent) < 20


@pytest.mark.parametrize("name", ["linorobot_house", "rbx1_condo", "ubr1_office", "willow_garage"])
def test_real_maps_are_searched_on_their_floor(data, policy, words, name):
    costmap = inflated(read_map(next((data / "worlds/maps" / name).glob("*.yaml"))))
    roadmap = Roadmap(costmap.with_cells(costmap.cells == FREE))
    floor = roadmap.points[~roadmap.cut_off()]
    start = floor[length_of(floor - floor.mean(axis=0)).argmin()]
    sent = goals(costmap, Pose.at(start), policy, words, radius=8, most=40)
    assert (costmap.at(sent, outside=LETHAL) == FREE).all()
    assert np.isfinite(roadmap.routes_from(start).lengths[roadmap.nearest(sent)]).all()
    near = floor[roadmap.routes_from(start).lengths[~roadmap.cut_off()] < 6]
    assert (length_of(near[:, None] - [start, *sent]).min(axis=1) < 3).mean() > 0.9
