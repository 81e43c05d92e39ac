"""The guide on running nodes."""

import json
import shutil

import numpy as np
import pytest
from bystander import beside
from std_msgs.msg import String

from scoa_ros.nodes.base import LATCHED
from scoa_ros.nodes.waiting import poll
from scoa_ros.sim.house import House
from scoa_ros.sim.tour import toured


@pytest.fixture(scope="module")
def robot(tmp_path_factory, detector):
    out = tmp_path_factory.mktemp("runs")
    shutil.copytree(toured(5, None).folder, out / "houses/ours")
    settings = {"house": 5, "known_map": True, "person": False, "out": str(out), "stale_after": 10}
    with beside(["simulator", "panorama", "policy"], settings) as bystander:
        yield bystander


def test_it_gives_directions_standing_still_and_comes_only_when_called(robot, scoa):
    node, truth, space = robot.node, {}, ("--robot", "--namespace", robot.team.namespace)
    node.create_subscription(
        String, "scoa/truth", lambda m: truth.update(json.loads(m.data)), LATCHED
    )
    typed = "I am by the sofa and the coffee table\nyes\nyes\n"
    record, _ = scoa("guide", "How do I get to the bathroom?", *space, typed=typed)
    assert record["outcome"] == "directed"
    assert record["questions"][0]["reply"] == "I am by the sofa and the coffee table"
    assert not robot.goals

    record, _ = scoa(
        "guide", "Come to me. I'm between the toilet and the bathtub.", *space, typed="yes\n" * 6
    )
    assert (record["outcome"], record["reason"]) == ("arrived", "Here I am.")
    plan = House.generate(5).plan
    assert poll(lambda: truth, 5)
    assert plan.rooms[int(plan.room_at(np.array(truth["pose"][:2])))].named == "bathroom"
