import numpy as np
import pytest

from scoa_ros.dialogue.questions import about_the_floor, about_the_room
from scoa_ros.geometry.grid import UNKNOWN
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.sim.body import SPEED
from scoa_ros.sim.catalogue import kinds, targets
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.house import FIRST_REPORTING_SEED, House
from scoa_ros.sim.person import truth
from scoa_ros.sim.sensor import in_view


def test_reporting_houses_share_no_furniture_with_the_others():
    assert len(targets()) >= 20
    training, reporting = (
        {thing.model for seed in range(8) for thing in House.generate(first + seed).things}
        for first in (0, FIRST_REPORTING_SEED)
    )
    assert not training & reporting
    listed = [model for kind in kinds().values() for model in kind.train + kind.report]
    assert len(listed) == len(set(listed))


@pytest.mark.parametrize("seed", range(200, 220))
def test_episodes_keep_the_scoring_rules(seed):
    episode = Episode.scored(seed)
    plan, start = episode.house.plan, episode.start.point
    assert 4 <= sum(room.kind != "corridor" for room in plan.rooms) <= 9
    assert 60 <= plan.outline.size.prod() <= 200
    assert bool(episode.instances) == (seed % 10 != 9)
    for thing in episode.instances:
        assert length_of(thing.footprint.nearest(start) - start) >= 5
        assert np.isfinite(episode.routes_to_goal.lengths).all()


@pytest.mark.parametrize("seed", range(200, 204))
def test_the_person_says_yes_to_one_kind_of_room_and_to_the_targets_own(seed):
    episode = Episode.scored(seed)
    thing = episode.nearest_instance(episode.start.point)
    asked = about_the_room(episode.start)
    assert [q.about for q in asked[:-1] if truth(episode, q)] == [thing.room.named]
    assert truth(episode, about_the_room(Pose.at(thing.room.box.centre))[-1])
    assert not truth(episode, about_the_floor(episode.start, "upstairs"))


def test_the_body_maps_what_it_passes_and_its_odometry_drifts():
    episode = Episode.scored(200)
    body, way = episode.body(), episode.way_from(episode.start.point)[:-15]
    known = (body.costmap().cells != UNKNOWN).sum()
    list(body.follow(way, 0))
    assert episode.succeeds_at(body.pose.point)[0]
    assert (body.costmap().cells != UNKNOWN).sum() > known
    assert body.seconds > body.metres / SPEED
    assert episode.start.then(body.odometry).distance_to(body.pose.point) > 0.01
    assert body.estimate.distance_to(body.pose.point) < 0.1


@pytest.mark.parametrize(
    ("target", "kinds_meant"),
    [
        ("office chair", {"office chair"}),
        ("red chair", {"chair"}),
        ("chairs", {"chair"}),
        ("highchair", set()),
    ],
)
def test_a_name_means_one_kind_of_thing(target, kinds_meant):
    assert {thing.label for thing in Episode.generate(1, target).instances} == kinds_meant


def test_the_sensor_model_sees_what_is_in_plain_sight_and_nothing_through_a_wall():
    house, rng, plain = House.generate(1), np.random.default_rng(0), []
    walls = house.paint(house.walls)
    for point in rng.choice(house.roadmap.points, 15):
        seen = in_view(house, Pose.at(point))[0]
        for number, thing in enumerate(house.things):
            parts = rng.uniform(thing.footprint[:2], thing.footprint[2:], (60, 2))
            assert number not in seen or walls.clear_between(point, parts).any()
            if thing.elevation < 0.9 < thing.top and house.in_sight(parts, seen_from=point).all():
                plain.append(number in seen)
    assert len(plain) > 10 and all(plain)
