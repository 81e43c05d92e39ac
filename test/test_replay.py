"""`scoa replay` on a recording from some other robot, and its report in a real browser."""

import csv
import json
import math
import os
import re
import shutil
import subprocess

import pytest
from recordings import blobs, record, track_of

from scoa_ros.evaluation.recordings import add_agreement, add_rewards, metrics
from scoa_ros.files import shipped
from scoa_ros.geometry.pose import length_of
from scoa_ros.perception.panorama import Panorama

TURN = (math.tau, 0, 1)
TOPIC = "/cam/<img src=x onerror=document.title='topic'>"
TARGET = "<script>document.title='target'</script> mug"


@pytest.fixture(scope="module")
def drive(tmp_path_factory):
    path = tmp_path_factory.mktemp("bags") / "=drive"
    return record(path, blobs(), track_of(TURN, (5, 0.5, 0), TURN), hertz=3, topic=TOPIC)


def test_camera_and_odometry_alone_show_where_the_bed_is(scoa, data, tmp_path):
    labels = json.loads((data / "panoramas/labels.json").read_bytes())["panoramas"][
        "hotel_room.jpg"
    ]
    bed = math.pi - math.tau * next(o["x"] for o in labels["objects"] if o["label"] == "bed")
    room = Panorama.read(data / "panoramas/hotel_room.jpg")
    bag = record(tmp_path / "bag", room, track_of(TURN), compressed=True)
    run, _ = scoa(
        "replay", bag, "--target", "bed", "--person", "keyboard", "--out", tmp_path, typed="yes\n"
    )
    (seen,) = run["panoramas"]
    best = max((s for s in seen["sightings"] if s["label"] == "bed"), key=lambda s: s["score"])
    assert math.cos(seen["pose"][2] + math.radians(best["heading_deg"]) - bed) > math.cos(0.35)
    assert math.cos(run["goals"][0][2] - bed) > 0.5


def test_several_checkpoints_give_one_table(scoa, drive, tmp_path, monkeypatch):
    monkeypatch.chdir(drive.parent)
    weights = ["--checkpoint", "shipped", "--checkpoint", shipped("models/robot.safetensors")]
    result, _ = scoa(
        "replay", drive.name, "--target", "mug", "--at", "-9,7", *weights, "--out", tmp_path
    )
    first, second = result["runs"]
    assert first["panoramas"] == 2
    assert first["goal_progress"] == second["goal_progress"] is not None
    assert result == json.loads((tmp_path / "comparison.json").read_bytes())
    with (tmp_path / "comparison.csv").open(encoding="utf-8-sig") as file:
        assert [(row["bag"], row["panoramas"]) for row in csv.DictReader(file)] == [
            ("'=drive", "2")
        ] * 2


def test_scores_of_a_case_worked_by_hand():
    def step(panorama, decision, goal=None, sets_off=None):
        return {
            "panorama": panorama,
            "decision": decision,
            "goal": goal,
            "sets_off": sets_off,
            "seconds": 0.1,
        }

    run = {
        "path": [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 1.5, 0]],
        "panoramas": [{"pose": [0, 0, 0]}, {"pose": [2, 0, 0]}],
        "steps": [step(0, "ask"), step(0, "go", [3, 0, 0], 0.5), step(1, "go", [1, 0, 0], 3.1)],
        "questions": [{"aloud": True, "self_answer": None}],
    }
    add_agreement(run, [1, 3])
    add_rewards(run, lambda point: length_of(point - (10, 0)))
    assert [step["reward"] for step in run["steps"]] == [-1, 2, -2]
    scores = metrics(run, [1.0, 2.0])
    assert (scores["agreement"], scores["goal_progress"], scores["step_s"]) == (0.5, 1.0, 1.65)


def test_in_a_browser_the_report_steps_and_names_stay_text(scoa, drive, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("Needs chromium.")
    scoa("replay", drive, "--target", TARGET, "--at", "3,3", "--out", tmp_path)
    press = "<script>dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}))</script>"
    (page := tmp_path / "alone/page.html").parent.mkdir()
    page.write_text((tmp_path / "report.html").read_text() + press)
    options = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    options += [
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    options += [f"--user-data-dir={tmp_path}/profile", *["--no-sandbox"] * (os.geteuid() == 0)]
    shown = subprocess.run(
        [browser, *options, "--dump-dom", page], capture_output=True, text=True, timeout=120
    ).stdout
    assert re.search("<title>(.*?)</title>", shown)[1].startswith("Search for the &lt;script&gt;")
    assert "Replayed from /cam/&lt;img src=x" in shown
    assert re.findall(r'class="step chosen" data-number="(\d+)"', shown) == ["2"]
    assert re.findall(r'class="thoughts chosen" id="([\w-]+)"', shown) == ["thoughts-2"]
    assert "Reward so far" in shown
    assert "WeTA" in shown
