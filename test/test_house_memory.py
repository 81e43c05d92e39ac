"""What one search leaves for the next."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from scoa_ros.dialogue.replies import Nobody
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.matching import same_house
from scoa_ros.perception.panorama import HEADINGS
from scoa_ros.perception.sighting import Observation
from scoa_ros.search import houses
from scoa_ros.search.agent import Agent
from scoa_ros.search.houses import HouseMemory
from scoa_ros.search.loop import search
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.eyes import RenderedEyes
from scoa_ros.sim.robot import SimulatedRobot

RELEASED = Path(__file__).parent / "released"


def maps_of(seed):
    """From the start alone, and whole."""
    body = Episode.generate(seed).body()
    first = body.costmap()
    body.learn_map()
    return first, body.costmap()


def seen_at(x, **more):
    return Observation(Pose(x, 0, 0), 0.9, [], np.ones(36, bool), {}, b"picture", **more)


def test_a_map_matches_its_own_house_and_no_other_house_or_frame():
    maps = [maps_of(seed) for seed in range(400, 412)]
    for number, (first, whole) in enumerate(maps):
        assert [n for n, (_, other) in enumerate(maps) if same_house(first, other)] == [number]
        assert [n for n, (other, _) in enumerate(maps) if same_house(first, other)] == [number]
        for shift in Pose(0.5, 0.5, 0), Pose(0, 0, 0.15):
            assert not same_house(replace(first, origin=shift.then(first.origin)), whole)


def test_each_house_has_its_own_memory_and_a_fuller_view_replaces_an_older(tmp_path):
    (first, whole), (other, _) = maps_of(400), maps_of(401)
    ahead = np.cos(HEADINGS) > 0.8
    HouseMemory.of(whole, tmp_path, pytest.fail).add([seen_at(0), seen_at(5, horizon=ahead)], whole)
    assert not HouseMemory.of(other, tmp_path, pytest.fail).panoramas
    house = HouseMemory.of(first, tmp_path, pytest.fail)
    house.add([seen_at(0.1, horizon=ahead), seen_at(5.1)], first)
    again = HouseMemory(house.folder)
    assert [seen.pose.x for seen in again.panoramas.values()] == [0, 0.1, 5.1]
    assert np.array_equal(again.costmap.cells, whole.cells)
    assert len(list(house.folder.glob("*.*"))) == 2 * 3 + 3


def test_a_crash_while_saving_leaves_the_memory_as_it_was(tmp_path, monkeypatch):
    costmap, write = maps_of(400)[1], houses.write_atomically
    HouseMemory(tmp_path).add([seen_at(0)], costmap)

    def full_disk(path, content):
        if path.name == "house.json":
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(houses, "write_atomically", full_disk)
    HouseMemory(tmp_path, (warnings := []).append).add([seen_at(0.1)], costmap)
    assert "could not be saved" in warnings[0]
    assert [seen.pose.x for seen in HouseMemory(tmp_path).panoramas.values()] == [0]


@pytest.mark.parametrize(
    ("text", "words"), [("{", "damaged"), ('{"format": "scoa-house/9"}', "Upgrade")]
)
def test_an_unreadable_memory_is_named_and_left_alone(tmp_path, text, words):
    (index := tmp_path / "old/house.json").parent.mkdir()
    index.write_text(text)
    costmap = maps_of(400)[1]
    HouseMemory.of(costmap, tmp_path, (warnings := []).append).add([seen_at(0)], costmap)
    assert words in warnings[0]
    assert index.read_text() == text
    assert len(list(tmp_path.glob("*/house.json"))) == 2


@pytest.fixture
def second_search(tmp_path, policy, detector):
    """In a house whose memory, of the first format, was made in a search for something else."""
    shutil.copytree(RELEASED / "house-1", tmp_path / "house")
    about = json.loads((RELEASED / "house-1.json").read_bytes())
    episode = Episode.generate(about["house"], about["shows"])

    def run(episode=episode, **limits):
        (body := episode.body()).learn_map()
        robot = SimulatedRobot(body, RenderedEyes(episode.house, detector))
        return search(
            Agent(episode.target, policy), robot, Nobody(), houses=tmp_path, **limits
        ), body

    return episode, run


def test_a_second_search_goes_straight_to_what_the_first_passed(second_search):
    episode, run = second_search
    done, body = run()
    assert (done.outcome, done.remembered, done.notes) == ("found", 1, [])
    assert episode.succeeds_at(body.pose.point)[0]
    assert body.metres < 1.25 * episode.distance_left(episode.start.point)


def test_it_searches_on_if_the_thing_has_been_moved(second_search):
    episode, run = second_search
    left = [thing for thing in episode.house.things if thing not in episode.instances]
    done, _ = run(replace(episode, house=replace(episode.house, things=left)), time_limit=150)
    left = episode.distance_left(np.array(done.goals)[:, :2])
    assert left[0] < 1
    assert (done.outcome, left.max() > 1) == ("not_found", True)
