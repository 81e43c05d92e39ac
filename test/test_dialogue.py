import json
import math

import numpy as np
import pytest

from scoa_ros.dialogue.evidence import TRUST, Answer, evidence
from scoa_ros.dialogue.questions import Question, confirmation, questions_about_the_way
from scoa_ros.dialogue.replies import interpret
from scoa_ros.geometry.grid import LETHAL, Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.chart import Chart
from scoa_ros.perception.sighting import Observation, Sighting

SAYINGS = {
    "yes": ["Yes.", "y", "yeah", "Uh, yes please", "no, yes, I mean yes", "That\u2019s it!"],
    "no": ["NO", "nope", "not that way", "I don't think so", "yes, sorry, no", "of course not"],
    "unsure": ["I don't know", "no idea", "not sure", "maybe"],
    "stop": ["Stop!", "no, stop", "stop, yes"],
    "none": ["", "right", "left", "go", "there is no milk", "yes we went on Monday", "y" * 999],
}


@pytest.mark.parametrize(("reply", "said"), [(r, s) for r, some in SAYINGS.items() for s in some])
def test_what_words_mean(reply, said):
    assert interpret(said) == reply


def test_only_a_landmark_that_its_name_singles_out_is_asked_about():
    seen = [("sofa", math.pi / 2), ("chair", 0), ("chair", 3), ("mug", -1)]
    sightings = [Sighting(label, 0.9, heading, 0, 0.2, 0.2) for label, heading in seen]
    questions = questions_about_the_way(Observation(Pose(0, 0, 1), 0.9, sightings, [], {}), "mug")
    texts = {question.text: question.heading for question in questions}
    assert [text for text in texts if "towards" in text] == ["Should I go towards the sofa?"]
    assert "Should I turn to my left?" not in texts
    assert texts["Should I turn to my right?"] == pytest.approx(-math.pi / 2)


def test_a_confirmation_names_the_robots_own_side_and_survives_json():
    asked = confirmation("mug", Pose(0, 0, math.pi), thing=Pose(0, 2, 0), stop=Pose(0, 1, 0))
    assert asked.text == "Is that the mug, to my right?"
    assert Question.from_json(json.loads(json.dumps(asked.to_json()))) == asked


def test_an_answer_follows_routes_and_can_be_outweighed():
    cells = np.zeros((60, 100), np.int8)
    cells[28:32, :80] = LETHAL  # The room to the north is reached by going east.
    chart = Chart(Grid(cells, 0.1, Pose(0, 0, 0)), np.array([5, 3]), 25)
    north, west = nodes = chart.roadmap.nearest(np.array([[3, 5], [0.5, 1.5]]))
    east = Question("direction", "", Pose(3, 1.5, 0), 0)
    yes, no = Answer(east, TRUST), Answer(east, -TRUST)
    assert evidence([yes], chart, nodes) == pytest.approx([0, -TRUST], abs=0.1)
    assert nodes[evidence([no], chart, nodes).argmax()] == west
    assert nodes[evidence([no, yes, yes], chart, nodes).argmax()] == north
