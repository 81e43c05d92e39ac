"""The guide, in a drawn house and in one that the robot has looked round."""

import math
import re
from pathlib import Path

import cv2
import numpy as np
import pytest

from scoa_ros.dialogue.replies import Reply
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.clues import Index
from scoa_ros.guide.directions import MAX_WORDS, describe
from scoa_ros.guide.lexicon import ROOMS, STEERED_BY, THINGS, clauses, terms
from scoa_ros.guide.meanings import Meanings
from scoa_ros.guide.requests import Request
from scoa_ros.guide.routes import DETOUR, describable_route, shortest_route
from scoa_ros.guide.session import Session
from scoa_ros.sim.house import House


def drawn(points, rooms, things, reach=4.1):
    """`things` are labels and points. Each is seen from within 3 m."""
    points = np.array(points, float)
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    neighbours = np.where((apart > 0) & (apart < reach), np.arange(len(points)), -1)
    landmarks = np.zeros((len(points), 24, len(THINGS)))
    for label, where in things:
        for place, (x, y) in enumerate(where - points):
            sector = round(math.atan2(y, x) / math.tau * 24) % 24
            landmarks[place, sector, THINGS.index(label)] += math.hypot(x, y) < 3
    near, kinds = (
        landmarks.max(axis=1).clip(0, 1),
        np.eye(len(ROOMS))[list(map(ROOMS.index, rooms))],
    )
    weights = 5 * np.hstack([near, kinds])
    held = np.flatnonzero(weights.any(axis=0))
    return Atlas(
        np.pad(points, ((0, 0), (0, 1))),
        neighbours,
        [[*THINGS, *ROOMS][number] for number in held],
        np.tile(np.arange(len(held)), (len(points), 1)),
        weights[:, held],
        landmarks.clip(0, 1),
        0.98 * kinds + 0.02 / len(ROOMS),
        0.02 + 0.96 * near,
    )


@pytest.fixture(scope="module")
def house():
    """Two bedrooms and a living room off a hallway, which ends in a kitchen."""
    points = [(0, 0), (4, 0), (8, 0), (12, 0), (16, 0), (0, 4), (8, 4), (12, -4)]
    rooms = ["hallway"] * 4 + ["kitchen", "bedroom", "bedroom", "living room"]
    things = [("bed", (0, 6)), ("bed", (8, 6)), ("piano", (9, 5.5)), ("oven", (18, 0))]
    things += [("sofa", (12, -6)), ("fireplace", (14, -4))]
    return Index(drawn(points, rooms, things), Meanings())


class Scripted:
    def __init__(self, *words, true=()):
        self.words, self.true = list(words), true

    def hear_out(self, prompt):
        return self.words.pop(0) if self.words else ""

    def ask(self, question):
        if self.true is None:
            return Reply.NONE
        return Reply.YES if any(word in question.text for word in self.true) else Reply.NO


def test_a_person_is_oriented_and_then_led(house):
    words = "I'm by a fireplace and a grey couch. How do I get to the kitchen?"
    guidance = Session(house, Scripted(true=["living"])).guide(words)
    assert (guidance.position, guidance.route[-1]) == ([12, -4], [16, 0])
    assert guidance.directions[:2] == [
        "Face the fireplace.",
        "Turn left and walk into the hallway.",
    ]
    assert guidance.directions[2].startswith("Turn right and walk into the kitchen")
    assert guidance.directions[-1] == "Stop in the kitchen, next to the oven."


@pytest.mark.parametrize(("true", "place"), [(["piano", "bedroom"], [8, 4]), (["bedroom"], [0, 4])])
def test_a_follow_up_tells_two_bedrooms_apart(house, true, place):
    guidance = Session(house, Scripted(true=true)).guide("I am by a bed. Come to me!")
    assert (guidance.outcome, guidance.position) == ("located", place)
    assert guidance.questions[0]["text"] == "Is there a piano near you?"


def test_it_says_when_it_cannot_tell(house):
    guidance = Session(house, Scripted(true=None)).guide("I am by a bed. Come to me!")
    assert (guidance.outcome, guidance.position) == ("unsure", None)
    assert guidance.reason.startswith("I cannot tell where you are.")


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        ("", "Name two or three large things"),
        ("Quarterly taxes fell in Peru", "I know none of that here. I do know the bed"),
        ("the sofa " * 100_000, "more than I can take in"),
        ("I'm by the sofa. Take me to the dining room", "I know the hallway, the bedroom"),
        ("I'm by the sofa.", "Where do you want to go?"),
    ],
    ids=["empty", "unrelated", "very long", "unknown destination", "no destination"],
)
def test_words_that_will_not_do_get_help_and_another_try(house, words, hint):
    visitor = Scripted("I am next to the sofa. Where is the oven?", true=["living", "fireplace"])
    guidance = Session(house, visitor).guide(words)
    assert any(hint in question["text"] for question in guidance.questions)
    assert (guidance.outcome, guidance.route[-1]) == ("directed", [16, 0])
    assert Session(house, Scripted()).guide(words).outcome == "unsure"


def test_stop_ends_it(house):
    assert Session(house, Scripted("stop")).guide("").outcome == "cancelled"


@pytest.mark.parametrize(
    ("words", "destination", "come"),
    [
        ("How do I get to the kitchen? I\u2019m by the bed", "the kitchen", False),
        ("take me to the sofa please", "the sofa", False),
        ("Robot, come to me. I'm in the hall", "", True),
        ("I'm not by the bed. Can you come here", "", True),
        ("Don't come to me, I'm by the sofa", "", False),
        ("No, do not, please, come here", "", False),
        ("People come to me for advice", "", False),
    ],
)
def test_only_a_plain_request_brings_the_robot(words, destination, come):
    request = Request.of(words)
    assert (request.destination, request.come) == (destination, come)


def test_what_is_denied_is_no_clue():
    said = clauses("No, it's a TV. I can't see a sofa, but there are grey chairs")
    assert [terms(part) for part in said] == [("television",), ("grey", "chair", "grey chair")]


def turns(atlas, route):
    spans = np.diff(atlas.positions[route], axis=0)
    return int((np.abs(np.angle(np.exp(1j * np.diff(np.arctan2(*spans.T[1::-1]))))) > 0.6).sum())


def test_routes_are_short_and_plain_and_name_only_what_was_seen():
    rng, saved = np.random.default_rng(0), 0
    for _ in range(25):
        points = rng.uniform(0, 14, (70, 2))
        things = [(rng.choice(STEERED_BY), rng.uniform(0, 14, 2)) for _ in range(12)]
        atlas = drawn(points, rng.choice(ROOMS, 70), things, reach=2.6)
        shortest, plain = (plan(atlas, 0, 1) for plan in (shortest_route, describable_route))
        if not shortest:
            assert not plain
            continue
        lengths = [np.linalg.norm(np.diff(points[r], axis=0), axis=1) for r in (shortest, plain)]
        assert (plain[0], plain[-1]) == (0, 1)
        assert lengths[1].max() < 2.6
        assert lengths[1].sum() <= DETOUR * lengths[0].sum() + 1e-3
        saved += turns(atlas, shortest) - turns(atlas, plain)
        text = " ".join(describe(atlas, plain))
        seen = {THINGS[n] for n in np.flatnonzero(atlas.landmarks[plain].any(axis=(0, 1)))}
        assert len(text.split()) <= MAX_WORDS
        assert set(re.findall(f"the ({'|'.join(STEERED_BY)})\\b", text)) <= seen | {"office chair"}
    assert saved >= 5


def test_the_command_guides_through_a_generated_house_and_draws_the_way(scoa, tmp_path, detector):
    typed = "I'm by a fireplace and a grey sofa. How do I get to the bathroom?\nyes\nyes\n"
    record, _ = scoa("guide", "--out", tmp_path, typed=typed)
    plan = House.generate(5).plan
    rooms = [plan.rooms[int(plan.room_at(np.array(record["route"][n])))].named for n in (0, -1)]
    assert rooms == ["living room", "bathroom"]
    assert record["directions"][0].startswith("Face the")
    blue = np.abs(cv2.imread(record["map"]) - np.array([200, 110, 30])).sum(axis=-1) < 10
    assert blue.sum() > 1000
    assert Path(record["map"]).with_name("guide.json").exists()
