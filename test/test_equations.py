"""The paper's equations, each against a small case in plain NumPy or worked by hand."""

import math

import numpy as np
import pytest
import torch
from scipy.special import expit, softmax

from scoa_ros.benchmarks.rollout import Step
from scoa_ros.dialogue import templates
from scoa_ros.policy.paper import writer
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import NO, PaperNetwork, Scene, gumbel_softmax
from scoa_ros.training import paper_losses as losses
from scoa_ros.training.settings import PaperSettings

QUESTIONS = [
    templates.worded(thing, way) for thing in range(len(templates.OBJECTS)) for way in range(8)
]
RNG = np.random.default_rng(0)
VIEWS, NEXT_VIEWS = RNG.normal(0, 3, (2, 36, 5)).astype(np.float32)
OBJECTS, HEADING = RNG.integers(40, size=36), 1.0
WAYS = np.array([(math.radians(92), math.radians(20)), (-0.1, 0.0), (np.nan, np.nan)])


@pytest.fixture(scope="module")
def net():
    torch.manual_seed(0)
    design = Design(5, [], ["mug", "red"], QUESTIONS, 16, 4, "weta", True, 20)
    return PaperNetwork(design).requires_grad_(False)


@pytest.fixture(scope="module")
def w(net):
    return {name: weights.numpy() for name, weights in net.state_dict().items()}


@pytest.fixture(scope="module")
def scene():
    return Scene.of(
        torch.tensor(VIEWS[None]),
        np.ones((1, 36), bool),
        OBJECTS[None],
        np.array([HEADING]),
        WAYS[None],
    )


def lstm(w, name, x, h, c, layer=""):
    parts = [
        w[f"{name}.weight_{k}{layer}"] @ v + w[f"{name}.bias_{k}{layer}"]
        for k, v in (("ih", x), ("hh", h))
    ]
    keep, forget, new, out = np.split(sum(parts), 4)
    c = expit(forget) * c + expit(keep) * np.tanh(new)
    return expit(out) * np.tanh(c), c


def embedded(w, word):
    known = sorted({"mug", "red", *" ".join(QUESTIONS).split()})
    return w["words.weight"][known.index(word) + 1]


def questions_by_view(w):
    """D_t. View i looks 30 i degrees clockwise from north, and directions are 45 degrees wide."""
    rows = []
    for view, thing in enumerate(OBJECTS):
        h = c = np.zeros(16)
        for word in templates.worded(
            thing, round((30 * view - math.degrees(HEADING)) / 45) % 8
        ).split():
            h, c = lstm(w, "question_reader", embedded(w, word), h, c, "_l0")
        rows.append(h)
    return np.array(rows)


def angles(heading, elevation):
    return np.array(
        [f(angle) for angle in (heading - HEADING, elevation) for f in (math.sin, math.cos)]
    )


def test_1_the_gate_is_one_hot_with_the_soft_gradient_and_samples_by_its_odds():
    logits = torch.tensor([0.0, math.log(3)], requires_grad=True)
    gate = gumbel_softmax(logits, torch.zeros(2))
    gate[1].backward()
    assert gate.tolist() == [0, 1]
    assert logits.grad.tolist() == pytest.approx([-3 / 16, 3 / 16])
    noise = torch.tensor(RNG.gumbel(size=(20_000, 2)))
    assert gumbel_softmax(logits.detach(), noise)[:, 1].mean() == pytest.approx(0.75, abs=0.01)


def test_2_the_label_is_to_ask_when_the_entropy_is_within_one_of_its_most():
    # Against ln 4 - 1 = 0.386, the entropies are 1.386, 0.428 and 0.168.
    chances = torch.tensor([[0.25] * 4, [0.9, 0.04, 0.03, 0.03], [0.97, 0.01, 0.01, 0.01]])
    assert losses.is_unsure(chances.log(), torch.tensor([4, 4, 4]), 1.0).tolist() == [1, 1, 0]


def test_4_the_writer_learns_every_template():
    things = torch.arange(400) % len(templates.OBJECTS)
    written = writer.questions(
        torch.rand(400, 8, generator=torch.Generator().manual_seed(0)), things, 0
    )
    assert np.mean(np.array(written) == QUESTIONS) > 0.98
    assert templates.spoken(QUESTIONS[12 * 8 + 2]) == "The kitchen is right, should I go there?"


def test_4_and_5_question_and_answer_scores(net, w, scene):
    d, target = questions_by_view(w), (embedded(w, "red") + embedded(w, "mug")) / 2
    vision = sum(d @ (w["w_v.weight"] @ x) / 36 for x in VIEWS)
    question = softmax(softmax(d @ (w["w_l.weight"] @ target)) + softmax(vision))
    answer = softmax(sum(d @ (w["w_a.weight"] @ x) / 36 for x in NEXT_VIEWS))
    encoded = net.encode_questions()
    scores = net.question_scores(net.begin(["Red mug"]), scene, encoded)
    np.testing.assert_allclose(scores[0].exp(), question, rtol=1e-5)
    scores = net.answer_scores(torch.tensor(NEXT_VIEWS[None]).mean(1), scene, encoded)
    np.testing.assert_allclose(scores[0].exp(), answer, rtol=1e-5)


def test_7_an_answer_changes_the_state_only_if_it_was_asked_for(net, w):
    state, question = net.begin(["mug", "mug"]), RNG.normal(size=16).astype(np.float32)
    heard = net.hear(
        state,
        torch.tensor([1.0, 0.0]),
        torch.tensor(question).expand(2, 16),
        torch.tensor([NO, NO]),
    )
    first = np.tanh(w["start.weight"] @ embedded(w, "mug") + w["start.bias"])
    news = w["w_d.weight"] @ np.append(question, w["answers.weight"][NO])
    np.testing.assert_allclose(heard.h, [first + news, first], atol=1e-6)


def test_8_the_action_decoder(net, w, scene):
    last = RNG.normal(size=4).astype(np.float32)
    state = net.begin(["mug"])._replace(last_way=torch.tensor(last[None]))
    turns = [angles(math.radians(30 * i), math.radians(30 * (i // 12 - 1))) for i in range(36)]
    x, h = np.hstack([VIEWS, np.tile(turns, 8)]), state.h[0].numpy()
    action = np.tanh(w["action.weight"] @ last + w["action.bias"])
    h, _ = lstm(
        w, "decoder", np.append(softmax(x @ w["w_x.weight"] @ h) @ x, action), h, np.zeros(16)
    )
    # 92 degrees round and 20 up is view 27; just left of north and level is view 12.
    z = [
        np.append(VIEWS[view], np.tile(angles(*way), 8))
        for view, way in ((27, WAYS[0]), (12, WAYS[1]))
    ]
    chances = softmax(np.vstack([z, np.zeros(37)]) @ w["w_p.weight"] @ h)
    np.testing.assert_allclose(
        net.act(state, scene)[1][0].softmax(-1), np.insert(chances, 2, 0), atol=1e-6
    )


def step(rows, *, chances, action, asked):
    """Its gate gives asking 0.8, its teacher takes the other action, and its state is 1."""

    def each(values):
        return torch.tensor([values] * len(rows))

    gate, scores = each([0.2, 0.8]).log(), [each(a).log() for a in ([0.5, 0.5], [0.9, 0.1])]
    parts = gate, each(asked), *scores, each(chances).log(), each(len(chances))
    return Step(np.array(rows), *parts, each(action), each(1 - action), each([1.0]))


def test_3_6_9_10_imitation():
    steps = [step([0], chances=[0.25, 0.75], action=0, asked=0.0)] * 2
    terms = {name: float(term) for name, term in losses.imitation(steps, PaperSettings()).items()}
    assert terms == pytest.approx({
        "weta": -2 * math.log(0.8),
        "wata": 2 * (0.5 * math.log(0.5 / 0.9) + 0.5 * math.log(0.5 / 0.1)),
        "navigation": -2 * math.log(0.75),
    })  # fmt: skip
    without = PaperSettings(weta_loss=False, wata_loss=False)
    assert list(losses.imitation(steps, without)) == ["navigation"]


@pytest.mark.parametrize(("last", "reward", "returns"), [(1, 3, (3.7, 3)), (0, -2, (0.01, -1.1))])
def test_11_actor_critic_of_a_walk_that_stops_and_of_one_cut_off(last, reward, returns):
    # It asks and comes closer: 2 - 1. Then it stops for 3, or strays for -2 + 0.9 x the critic's 1.
    steps = [
        step([0], chances=[0.25, 0.75], action=0, asked=1.0),
        step([0], chances=[0.25, 0.75], action=last, asked=0.0),
    ]
    terms = losses.reinforcement(
        steps, [np.array([2.0, reward])], torch.nn.Identity(), PaperSettings()
    )
    advantages, chances = np.array(returns) - 1, np.array([0.25 * 0.8, [0.25, 0.75][last] * 0.2])
    assert {name: float(term) for name, term in terms.items()} == pytest.approx({
        "actor": -(np.log(chances) * advantages).sum(),
        "critic": 0.5 * (advantages**2).sum() / 2,
        "entropy": 0.01 * 2 * (0.25 * math.log(0.25) + 0.75 * math.log(0.75)),
    }, rel=1e-5)  # fmt: skip
