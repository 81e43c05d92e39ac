"""CVDN and REVERIE: the evaluator against the published check figures, and bad input."""

import csv
import json
import math

import numpy as np
import pytest
import streets
from PIL import Image

from scoa_ros.benchmarks import cvdn, reverie, views
from scoa_ros.benchmarks.batch import buildings_of
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.scoring import read_submission, score
from scoa_ros.benchmarks.tasks import Walk
from scoa_ros.benchmarks.views import views_of
from scoa_ros.dialogue.templates import OBJECTS
from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.benchmarks import baseline, result
from scoa_ros.training.paper_losses import rewards

LOGGED = {
    "goal_progress": "dist_to_end_reduction",
    "success": "success_rate",
    "oracle_success": "oracle success_rate",
    "oracle_path_success": "oracle path_success_rate",
    "navigation_error": "nav_error",
    "spl": "spl",
    "length": "length",
}


@pytest.fixture(scope="module")
def real(nav):
    return Data(nav)


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    return Data(streets.write(tmp_path_factory.mktemp("streets")))


@pytest.mark.parametrize(
    ("split", "teachers"),
    [("val_seen", (8.291, 7.628, 9.517)), ("val_unseen", (8.361, 7.987, 9.579))],
)
def test_the_check_figures_of_cvdn(real, split, teachers):
    tasks = cvdn.episodes(real, real.root / f"ndh/{split}.json")
    for name, figure in zip(("oracle", "navigator", "mixed"), teachers, strict=True):
        assert (
            round(score(tasks, baseline("teacher", tasks, name))["metrics"]["goal_progress"], 3)
            == figure
        )
    (log,), (run,) = (
        real.root.glob(f"ndh_scored_run/*{end}") for end in (".csv", f"{split}_iter*")
    )
    (logged,) = csv.DictReader(log.read_text().splitlines())
    metrics = score(tasks, read_submission(run, tasks))["metrics"]
    for ours, theirs in LOGGED.items():
        assert metrics[ours] == round(float(logged[f"{split} {theirs}"]), 6)


def test_the_check_figures_of_reverie(real):
    for split, count in ("val_seen", 1423), ("val_unseen", 3521):
        tasks = reverie.episodes(real, real.root / f"reverie/data/REVERIE_{split}.json")
        assert (
            len(tasks),
            score(tasks, baseline("teacher", tasks, "mixed"))["metrics"]["success"],
        ) == (count, 1)
    assert len(reverie.training(real, "oracle")) == 4071 - 33


def test_training_leaks_no_validation_search(real):
    def searches(tasks):
        return {(task.building.scan, task.target, frozenset(task.goals)) for task in tasks}

    tasks = cvdn.training(real, "oracle")
    assert len(searches(tasks)) > 1000
    assert {task.building.scan for task in tasks} <= set(real.training_scans())
    assert not searches(tasks) & searches(cvdn.episodes(real, real.root / "ndh/val_seen.json"))
    assert 700 < len(cvdn.training(real, "navigator")) <= 802


def test_whole_dialogues_start_where_the_game_did(real):
    tasks = cvdn.episodes(real, real.root / "ndh_full/val_unseen_seq.json")
    assert len(tasks) == 260
    assert all(task.path("navigator")[0] == task.start for task in tasks)
    assert np.mean([task.left[task.start] for task in tasks]) > 25


@pytest.mark.parametrize("name", ["random", "blind"])
def test_baselines_keep_to_the_graph_and_survive_the_submission_format(real, tmp_path, name):
    tasks = cvdn.episodes(real)[::30]
    walks = baseline(name, tasks, "mixed")
    (file := tmp_path / "run.json").write_text(json.dumps(result(tasks, walks, "mixed")), "utf-16")
    assert read_submission(file, tasks) == walks
    assert 1 < max(len(walk.nodes) for walk in walks) <= 81


def test_answers_rewards_and_question_metrics_in_a_corridor(street):
    task = cvdn.episodes(street)[2]
    assert [task.lies_towards(2, math.radians(angle)) for angle in (-44, 44, 46, 180)] == [
        True,
        True,
        False,
        False,
    ]
    assert not task.lies_towards(7, 0)
    walk = Walk([2, 1, 2, 3], [{"step": 0}, {"step": 1}, {"step": 3}])
    assert rewards(task, walk, 20).tolist() == [-2, 2, 2, -3]
    assert rewards(task, Walk([5, 6]), 20).tolist() == [2, 3]
    metrics = score([task], [walk])["metrics"]
    assert (metrics["goal_progress"], metrics["length"], metrics["questions_per_step"]) == (
        2,
        6,
        0.75,
    )
    assert metrics["questions_leading_closer"] == pytest.approx(1 / 3)


def test_a_view_has_the_caption_of_its_sector_or_its_row_of_the_feature_file(street):
    buildings = buildings_of(cvdn.episodes(street))
    marks, objects = views_of(street, buildings, ["wall", "lamp"])
    assert np.flatnonzero(marks[0, :, 1]).tolist() == [0, 12, 24]
    assert [OBJECTS[thing] for thing in objects[0, 11:14]] == ["wall", "lamp", "wall"]
    features, _ = views_of(street, buildings, street.root / "features.tsv")
    written = np.random.default_rng(0).random((24, 36, 2048), np.float32)
    np.testing.assert_allclose(features, written[16:], atol=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"scan": "../houseC"}, "no Matterport house"),
        ({"scan": "houseZ"}, "Cannot read"),
        ({"end_panos": ["v99"]}, "no viewpoint 'v99'"),
        ({"start_pano": "v0"}, "Episode 1 of"),
        ({"target": None}, "Episode 1 of"),
    ],
)
def test_a_bad_episode_is_named(street, tmp_path, change, words):
    (file := tmp_path / "episodes.json").write_text(
        json.dumps([streets.episode("houseC", 0, 0, 7) | change])
    )
    with pytest.raises(ScoaError, match=words):
        cvdn.episodes(street, file)


def test_a_trajectory_that_jumps_and_a_feature_file_cut_short_are_refused(street, tmp_path):
    tasks, file = cvdn.episodes(street)[:1], tmp_path / "file"
    file.write_text(json.dumps([{"inst_idx": 0, "trajectory": [["v0", 0, 0], ["v7", 0, 0]]}]))
    with pytest.raises(ScoaError, match="skips a viewpoint"):
        read_submission(file, tasks)
    file.write_bytes((street.root / "features.tsv").read_bytes()[:-999])
    with pytest.raises(ScoaError, match="lacks 36x2048 floats"):
        views_of(street, buildings_of(tasks), file)


def test_panoramas_become_a_feature_file_that_outlasts_a_crash(street, tmp_path, monkeypatch):
    buildings = buildings_of(cvdn.episodes(street))
    (tmp_path / "houseC").mkdir()
    for number in range(streets.LENGTH):
        Image.new("L", (64, 32), 10 * number + 10).save(tmp_path / f"houseC/v{number}.jpg")
    seen = []

    def shade(panorama):
        seen.append(panorama)
        return np.full((36, 2048), panorama.image.mean())

    monkeypatch.setattr(views, "ResNet", lambda _: shade)
    views_of(street, buildings, tmp_path)
    file = tmp_path / "resnet152.tsv"
    file.write_bytes(file.read_bytes()[:-5000])
    features, _ = views_of(street, buildings, tmp_path)
    assert (features[:, 0, 0].tolist(), len(seen)) == (list(range(10, 90, 10)), 9)
