"""Training and scoring the guide on the public benchmarks."""

import json
import shutil

import pytest
import torch

from scoa_ros.benchmarks.atlases import atlas_of
from scoa_ros.benchmarks.descriptions import descriptions
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.lost import truths
from scoa_ros.cli.main import main
from scoa_ros.errors import ScoaError
from scoa_ros.guide.checkpoint import Trained
from scoa_ros.guide.clues import FACTS
from scoa_ros.guide.lexicon import THINGS
from scoa_ros.training.guide import stages
from scoa_ros.training.guide.rewards import bleu
from scoa_ros.training.settings import GuideSettings

SMALL = "17DRP5sb8fy", "GdvgFV5R1Z5"
TINY = GuideSettings(0, 120, 4, 2, 3, 1)


@pytest.fixture(scope="module")
def small(nav, tmp_path_factory):
    """Two houses to train on, and the episodes in them."""
    root = tmp_path_factory.mktemp("small")
    for folder in nav.iterdir():
        (root / folder.name).symlink_to(folder)
    (root / "matterport_metadata").unlink()
    (root / "matterport_metadata").mkdir()
    (root / "matterport_metadata/scenes_train.txt").write_text("\n".join(SMALL))
    for name, file in ("r2r", "r2r/R2R_train.json"), ("way", "way/valSeen_data.json"):
        entries = json.loads((nav / file).read_bytes())
        own = [e for e in entries if e.get("scan", e.get("scanName")) in SMALL]
        (root / f"{name}.json").write_text(json.dumps(own))
    return root


@pytest.fixture(scope="module")
def weights(small, tmp_path_factory):
    return stages.train_guide(Data(small), tmp_path_factory.mktemp("guide"), TINY, None)


def evaluate(capsys, *words):
    assert main(["evaluate", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_captions_point_the_way_that_the_true_objects_lie(nav):
    data, hits = Data(nav), []
    atlas, names = atlas_of(data, SMALL[0]), data.building(SMALL[0]).names
    for place, name in enumerate(names):
        for sector in data.read(f"navgpt/objects_list/{SMALL[0]}.json")[name]:
            for label in sector.keys() & set(THINGS):
                bearing = torch.pi / 2 - sector[label]["heading"] * torch.pi / 180
                there, behind = (atlas.facing(place, bearing + n * torch.pi) for n in (0, 1))
                hits.append((there - behind)[THINGS.index(label)])
    assert sum(hits) / len(hits) > 0.1
    assert truths(data, SMALL[0])[:, : FACTS.index("other") + 1].sum(axis=1).tolist() == [1] * len(
        names
    )


def test_the_locator_reads_no_answer_key_and_beats_chance(nav, tmp_path, capsys):
    entries = json.loads((nav / "way/valSeen_data.json").read_bytes())
    entries = [entry for entry in entries if entry["scanName"] == "1pXnuDYAj8r"] or entries[:8]
    (file := tmp_path / "way.json").write_text(json.dumps(entries))
    options = "--episodes", file, "--person", "none"
    whole = evaluate(capsys, "locate", "--data", nav, *options)
    guessed = evaluate(capsys, "locate", "--data", nav, *options, "--policy", "random")
    assert whole["metrics"]["error"] < guessed["metrics"]["error"]

    for folder in (
        "connectivity",
        "mic_clip",
        "navgpt/observations_list",
        "navgpt/observations_summarized",
    ):
        (tmp_path / folder).parent.mkdir(exist_ok=True)
        (tmp_path / folder).symlink_to(nav / folder)
    keyless = ({k: e[k] for k in ("episodeId", "scanName", "dialogArray")} for e in entries)
    file.write_text(json.dumps(list(keyless)))
    assert evaluate(capsys, "locate", "--data", tmp_path, *options)["episodes"] == whole["episodes"]


def test_training_teaches_the_follower_and_every_baseline_runs(small, weights, capsys):
    options = "--data", small, "--checkpoint", weights, "--episodes"
    ours = evaluate(capsys, "directions", *options, small / "r2r.json")
    assert ours["metrics"]["human_success"] > 0.4
    assert max(episode["words"] for episode in ours["episodes"]) <= 60
    theirs = evaluate(capsys, "directions", *options, small / "r2r.json", "--policy", "bleu")
    assert theirs["metrics"]["human_success"] == ours["metrics"]["human_success"]
    assert theirs["metrics"]["success"] < ours["metrics"]["success"]
    for policy in "scoa", "words", "lstm", "scan":
        found = evaluate(capsys, "locate", *options, small / "way.json", "--policy", policy)
        assert len(found["episodes"]) == len(descriptions(Data(small), small / "way.json"))


def test_training_resumes_with_the_follower_frozen(small, weights, tmp_path):
    state = torch.load(weights.with_name("state.pt"))
    torch.save(state | {"done": 6}, tmp_path / "state.pt")
    shutil.copy(weights, tmp_path)
    resumed = Trained.load(stages.train_guide(Data(small), tmp_path, TINY, None)).state_dict()
    torch.testing.assert_close(resumed, Trained.load(weights).state_dict())


def test_a_file_of_another_kind_is_named(nav, capsys):
    with pytest.raises(ScoaError, match="not in WAY or FGR2R's format"):
        descriptions(Data(nav), nav / "ndh/val_seen.json")
    assert main(["evaluate", "directions", "--data", str(nav)]) == 2
    assert "Run `scoa train guide`" in capsys.readouterr().err


def test_bleu():
    assert bleu("walk to the red sofa", ["Walk to the red sofa", "go"]) == 1
    assert bleu("walk to a sofa", ["walk to the sofa"]) == pytest.approx(
        (3 / 4 / 2 / 3 / 2) ** 0.25
    )
