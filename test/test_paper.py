"""Training the `paper` configuration, and running it on a benchmark and on a robot."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import streets
import torch
import torchvision
from recordings import blobs
from test_equations import QUESTIONS

from scoa_ros.benchmarks import cvdn
from scoa_ros.benchmarks.folder import Data
from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.benchmarks import paper_walks, world_for
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.resnet import ResNet
from scoa_ros.perception.sighting import Observation
from scoa_ros.policy import checkpoint
from scoa_ros.policy.paper import writer
from scoa_ros.policy.paper.design import GATES
from scoa_ros.search.agents import agents
from scoa_ros.search.loop import search
from scoa_ros.search.paper_agent import STRIDE, PaperAgent
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.person import SimulatedPerson
from scoa_ros.sim.robot import SimulatedRobot
from scoa_ros.training import paper
from scoa_ros.training.settings import PaperSettings

TINY = PaperSettings(**streets.TINY, iterations=4, check_every=2)


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return Data(streets.write(tmp_path_factory.mktemp("streets")))


@pytest.fixture
def train(street, monkeypatch):
    monkeypatch.setattr(writer, "questions", lambda *_: QUESTIONS)  # It has a test of its own.

    def run(out, features=None, **changes):
        out.mkdir(exist_ok=True)
        return paper.train_paper("cvdn", street, out, replace(TINY, **changes), features)

    return run


def test_it_learns_to_walk_towards_the_lamp_and_evaluates_alike_each_time(
    train, street, scoa, tmp_path
):
    weights = train(tmp_path, iterations=100, check_every=50, learning_rate=0.01)
    first, again = (
        scoa("evaluate", "cvdn", "--data", street.root, "--checkpoint", weights)[0]
        for _ in range(2)
    )
    assert first == again
    assert first["metrics"]["goal_progress"] > 7
    assert first["episodes"][0]["trajectory"][:2] == [["v0", 0, 0], ["v1", 0, 0]]
    curves = b"".join(file.read_bytes() for file in (tmp_path / "curves").iterdir())
    for term in "weta", "wata", "navigation", "actor", "critic":
        assert f"loss/{term}".encode() in curves


def test_equation_12_is_the_batchs_mean_of_imitation_plus_reinforcement(
    train, tmp_path, monkeypatch
):
    def reinforcement(steps, earned, critic, settings):
        return {"actor": 3 * critic[-1].bias[0], "critic": 4 * critic[-1].bias[0]}

    def imitation(steps, settings):
        return {"navigation": 0 * steps[0].h.sum() + 5 * networks[-1].critic[-1].bias[0]}

    networks, roll_out = [], paper.roll_out
    monkeypatch.setattr(
        paper, "roll_out", lambda net, *rest: networks.append(net) or roll_out(net, *rest)
    )
    monkeypatch.setattr(paper.losses, "imitation", imitation)
    monkeypatch.setattr(paper.losses, "reinforcement", reinforcement)
    train(tmp_path, iterations=1)
    assert networks[-1].critic[-1].bias.grad.item() == (3 + 4 + 5) / TINY.batch


def test_a_resumed_training_ends_exactly_as_an_unbroken_one(train, tmp_path, monkeypatch):
    train(tmp_path / "whole")
    learn = paper._learn

    def interrupted(*arguments):
        if arguments[4] == 4:
            raise KeyboardInterrupt
        return learn(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(paper, "_learn", interrupted)
        train(tmp_path / "broken")
    assert torch.load(tmp_path / "broken/state.pt")["done"] == 2
    train(tmp_path / "broken")
    whole, broken = (torch.load(tmp_path / name / "state.pt") for name in ("whole", "broken"))
    torch.testing.assert_close(whole["weights"], broken["weights"], rtol=0, atol=0)
    with pytest.raises(ScoaError, match="other settings"):
        train(tmp_path / "broken", seed=1)


def test_two_torchrun_processes_give_the_gradients_of_one(street, scoa, tmp_path):
    (config := tmp_path / "tiny.yaml").write_text(
        json.dumps(streets.TINY | {"iterations": 1, "weight_decay": 0})
    )
    words = ["train", "cvdn", "--data", street.root, "--config", config, "--out"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        here = "--master-addr=127.0.0.1", f"--master-port={free.getsockname()[1]}"
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        *here,
        "-m",
        "scoa_ros",
    ]
    variables = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(
        [*torchrun, *words, tmp_path / "two", "--json"],
        env=variables,
        stdout=subprocess.PIPE,
        check=True,
        timeout=300,
    )
    assert json.loads(done.stdout) == {"checkpoint": str(tmp_path / "two/paper.safetensors")}
    scoa(*words, tmp_path / "one")
    # After one step, Adam's first moment is a tenth of the gradient.
    one, two = (
        torch.cat(
            [
                s["exp_avg"].flatten()
                for s in torch.load(tmp_path / name / "state.pt")["optimiser"]["state"].values()
            ]
        )
        for name in ("one", "two")
    )
    assert one.abs().max() > 0.01
    torch.testing.assert_close(one, two, rtol=1e-3, atol=1e-6)


def test_reproduce_sets_a_run_beside_the_baselines(street, scoa, tmp_path):
    (config := tmp_path / "tiny.yaml").write_text(json.dumps(streets.TINY | {"iterations": 1}))
    words = "always-ask", "--data", street.root, "--config", config, "--out", tmp_path
    rows = scoa("reproduce", *words)[0]["rows"]
    found = {(row["run"], row["split"], row["answers"]): row["metrics"] for row in rows}
    assert len(found) == 3 * 2 + 3 * 3
    assert found["always-ask", "unseen", "oracle"]["questions"] >= 1
    assert found["teacher", "whole", "-"]["goal_progress"] == 14


@pytest.mark.parametrize("gate", GATES)
def test_every_gate_trains_or_asks_at_its_fixed_rate(train, street, tmp_path, gate):
    network = checkpoint.load_either(train(tmp_path, gate=gate, weight_decay=0))
    tasks = cvdn.episodes(street) * 60
    walks = paper_walks(network, world_for(network, street, tasks), tasks, person=True, steps=1)
    rate = np.mean([len(walk.questions) for walk in walks])
    if gate in (fixed := {"never": 0, "random": 0.4, "always": 1}):
        assert rate == pytest.approx(fixed[gate], abs=0.08)
    else:
        moments = torch.load(tmp_path / "state.pt")["optimiser"]["state"]
        assert moments[len(moments) - 2]["exp_avg"].abs().max() > 1e-4  # The gate's last weights.
    if gate == "always":
        lied = paper_walks(
            network, world_for(network, street, tasks), tasks, person=True, wrong=1, steps=1
        )
        replies = {
            (a.questions[0]["reply"], b.questions[0]["reply"])
            for a, b in zip(walks, lied, strict=True)
        }
        assert replies <= {("yes", "no"), ("no", "yes")}


def test_only_a_checkpoint_of_image_features_drives_the_robot(train, street, tmp_path):
    with pytest.raises(ScoaError, match="reads captions"):
        agents("paper", train(tmp_path / "captions"), None, 25, 6)
    weights = train(
        tmp_path / "images",
        street.root / "features.tsv",
        gate="always",
        iterations=60,
        learning_rate=0.003,
    )
    with pytest.raises(ScoaError, match="policy:=paper"):
        agents("robot", weights, None, 25, 6)
    episode, jpeg = Episode.generate(5), blobs().jpeg()
    body, features = episode.body(), np.random.default_rng(0).random((36, 2048), np.float32)
    features[:12] = features[24:] = 0
    seen = Observation(body.estimate, 0.9, [], features.any(1), {}, jpeg)
    robot = SimulatedRobot(body, SimpleNamespace(look=lambda *_: replace(seen, pose=body.estimate)))
    agent = PaperAgent("lamp", checkpoint.load_either(weights), lambda _: features)
    run = search(agent, robot, SimulatedPerson(episode, body)).to_json()
    assert "where I do not see the lamp" in run["reason"]
    assert len(run["questions"]) == len(run["panoramas"]) == len(run["goals"]) + 1 > 1
    for seen, goal in zip(run["panoramas"], run["goals"], strict=False):
        assert 0.79 < np.linalg.norm(np.subtract(seen["pose"], goal)[:2]) < STRIDE + 0.01


def test_resnet_gives_features_for_the_covered_views_from_a_folder_of_models(tmp_path):
    with pytest.raises(ScoaError, match=r"resnet152-394f9c45\.pth"):
        ResNet(tmp_path)
    torch.save(
        torchvision.models.resnet152(zero_init_residual=True).state_dict(),
        tmp_path / "resnet152-394f9c45.pth",
    )
    covered = np.zeros((512, 1024), bool)
    covered[176:336, 412:612] = True
    features = ResNet(tmp_path)(Panorama(blobs().image, covered))
    assert np.flatnonzero(features.any(axis=1)).tolist() == [12]
