import json
import math

import numpy as np
import pytest

from scoa_ros.dialogue.evidence import TRUST, true_yes, weighed
from scoa_ros.dialogue.history import History
from scoa_ros.dialogue.questions import Question, about_the_room, about_the_way, confirmation
from scoa_ros.dialogue.replies import Reply, interpret
from scoa_ros.geometry.grid import LETHAL, Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.chart import Chart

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
    questions = about_the_way(Pose(0, 0, 1), [("sofa", math.pi / 2), ("chair", 0), ("chair", 3)])
    texts = {question.text: question.heading for question in questions}
    assert [text for text in texts if "towards" in text] == ["Should I go towards the sofa?"]
    assert "Should I turn to my left?" not in texts
    assert texts["Should I turn to my right?"] == pytest.approx(-math.pi / 2)


def test_a_confirmation_names_the_robots_own_side_and_survives_json():
    asked = confirmation("mug", Pose(0, 0, math.pi), thing=Pose(0, 2, 0), stop=Pose(0, 1, 0))
    assert asked.text == "Is that the mug, to my right?"
    assert (
        confirmation("keys", asked.pose, thing=asked.stop, stop=asked.stop).text[:9] == "Are those"
    )
    assert Question.from_json(json.loads(json.dumps(asked.to_json()))) == asked


def test_an_answer_follows_routes_and_can_be_outweighed():
    cells = np.zeros((60, 100), np.int8)
    cells[28:32, :80] = LETHAL  # The room to the north is reached by going east.
    chart = Chart(Grid(cells, 0.1, Pose(0, 0, 0)), np.array([5, 3]), 25)
    nodes = chart.roadmap.nearest(np.array([[3, 5], [0.5, 1.5]]))
    east = true_yes(
        Question("direction", "", Pose(3, 1.5, 0), 0), chart, nodes, chart.points[nodes]
    )
    yes, no = weighed(east, TRUST), weighed(east, -TRUST)
    assert yes == pytest.approx([TRUST, 0], abs=0.1)
    assert (no.argmax(), (no + 2 * yes).argmax()) == (1, 0)


def test_someone_out_of_earshot_is_asked_again_where_they_were_heard():
    history, (first, second, *_) = History(), about_the_room(Pose(0, 0, 0))
    history.move(2)
    history.note(first, Reply.YES, aloud=True, lean=0)
    history.move(8, earshot=6)
    history.note(second, Reply.NONE, aloud=True, lean=0)
    assert not history.has_listener
    history.move(1)
    assert history.has_listener
    assert history.on_rooms().tolist() == [TRUST] + [0] * 9
    assert {first.text, second.text}.isdisjoint(
        question.text for question in history.new(about_the_room(Pose(9, 9, 0)))
    )


def test_one_missed_reply_within_earshot_does_not_end_the_asking():
    history, (first, second, third, *_) = History(), about_the_room(Pose(0, 0, 0))
    history.move(0, earshot=6)
    history.note(first, Reply.NO, aloud=True, lean=0)
    history.move(3.4, earshot=6)
    history.note(second, Reply.NONE, aloud=True, lean=0)
    assert history.has_listener
    history.note(third, Reply.NONE, aloud=True, lean=0)
    assert not history.has_listener
