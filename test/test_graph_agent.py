"""The `robot` configuration on the benchmarks' graphs."""

import json
import math

import numpy as np
import pytest
import streets
from scipy.sparse.csgraph import shortest_path

from scoa_ros.benchmarks import cvdn
from scoa_ros.benchmarks.agent import together
from scoa_ros.benchmarks.explored import MAX_EDGES, Explored
from scoa_ros.benchmarks.person import Knower
from scoa_ros.benchmarks.sights import WORDS
from scoa_ros.benchmarks.stage import Stage
from scoa_ros.dialogue.questions import Question, about_the_floor, about_the_room
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.words import embeddings_of

HERE = Pose(0, 0, 0)


@pytest.fixture(scope="module")
def stage(nav):
    return Stage(nav)


@pytest.fixture(scope="module")
def tasks(stage):
    return cvdn.episodes(stage.data, stage.data.root / "ndh/val_seen.json")[::40]


def walks(stage, tasks, policy):
    words = embeddings_of([*WORDS, *(task.target for task in tasks)], None)
    people = [Knower(task, stage.rooms(task.building.scan)) for task in tasks]
    pairs = zip(tasks, people, strict=True)
    return together([stage.agent(t, words).search(person.ask) for t, person in pairs], policy)


def test_known_distances_use_only_edges_that_were_seen(tasks):
    rng = np.random.default_rng(0)
    for task in tasks[:4]:
        chart, building = Explored(task.building, task.start), task.building
        for _ in range(12):
            chart.go(rng.choice(chart.unvisited()))
        edges = np.zeros_like(building.metres)
        for node in set(chart.nodes):
            near = building.neighbours[node][building.neighbours[node] >= 0]
            edges[node, near] = building.metres[node, near]
        np.testing.assert_allclose(chart.metres, shortest_path(edges, directed=False))
        assert chart.edges[task.start, chart.here] == len(chart.way(task.start, chart.here)) - 1


def test_the_shipped_weights_gain_ground_within_the_rules_and_read_only_where_they_stood(
    stage, tasks, policy
):
    done = walks(stage, tasks, policy)
    assert (
        np.mean([t.left[t.start] - t.left[w.nodes[-1]] for t, w in zip(tasks, done, strict=True)])
        > 5
    )
    assert max(len(walk.nodes) for walk in done) <= MAX_EDGES + 1

    task, other = tasks[0], Stage(stage.data.root)
    (walk,) = walks(stage, [task], policy)
    sights, rng = other.sights(task.building.scan), np.random.default_rng(0)
    unvisited = np.setdiff1d(np.arange(len(task.building.names)), walk.nodes)
    assert len(unvisited)
    sights.words[unvisited] = rng.random(sights.words[unvisited].shape)
    assert walks(other, [task], policy) == [walk]


def test_the_person_answers_from_the_keys(stage, tasks):
    for task in tasks:
        truth = Knower(task, stage.rooms(task.building.scan)).truth
        goal, heights = task.goals[0], task.building.positions[:, 2]
        *rooms, here = about_the_room(HERE)
        assert sum(truth(question, task.start) for question in rooms) <= 1
        assert truth(here, goal)
        rise = np.median(heights[task.goals]) - heights.min()
        assert truth(about_the_floor(HERE, "upstairs"), heights.argmin()) == (rise > 1.5)
        assert not truth(about_the_floor(HERE, "downstairs"), heights.argmin())
        if task.start not in task.goals:
            x, y, _ = np.diff(task.building.positions[task.path("whole")[:2]], axis=0)[0]
            ways = [Question("direction", "", HERE, math.atan2(y, x) + turn) for turn in (0.7, 0.9)]
            assert [truth(question, task.start) for question in ways] == [True, False]


def test_it_trains_and_is_scored_from_the_command_line(scoa, tmp_path):
    streets.write(root := tmp_path / "data")
    for name in "rooms/house_panos_gt", "cvdn_resources/house_region_to_panorama":
        (root / name).parent.mkdir(exist_ok=True)
        (root / f"{name}.json").write_text("{}")
    (config := tmp_path / "tiny.yaml").write_text(json.dumps({"iterations": 3, "searches": 16}))
    made, _ = scoa("train", "cvdn", "--data", root, "--config", config, "--out", tmp_path / "out")
    result, _ = scoa("evaluate", "cvdn", "--data", root, "--checkpoint", made["checkpoint"])
    assert result["metrics"]["goal_progress"] > 4
    assert {episode["trajectory"][0][0][0] for episode in result["episodes"]} == {"v"}
