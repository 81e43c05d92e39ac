"""`scoa demo` from end to end: real nodes, rendered pictures and the real detector."""

import json
import secrets
from pathlib import Path

import pytest
from PIL import Image


def processes_that_mention(text):
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [file] * (text.encode() in file.read_bytes())
        except OSError:
            continue
    return found


@pytest.fixture(scope="module")
def demo(scoa, tmp_path_factory):
    out, mark = tmp_path_factory.mktemp("demo"), secrets.token_hex()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCOA_TEST_MARK", mark)
        return *scoa("demo", "--out", out), out, processes_that_mention(mark)


def test_the_demo_finds_its_target_by_asking(demo):
    record, log, out, left_running = demo
    assert not left_running
    assert (record["outcome"], record["success"]) == ("found", True)
    assert record == json.loads((out / "run.json").read_bytes())
    assert {question["reply"] for question in record["questions"]} in ({"yes"}, {"yes", "no"})
    page = (out / "report.html").read_text()
    for question in record["questions"]:
        assert f"Robot: {question['text']}" in log
        assert question["text"] in page
    assert record["target"] in [s["label"] for p in record["panoramas"] for s in p["sightings"]]
    with Image.open(out / record["panoramas"][0]["image"]) as picture:
        assert picture.width == 2 * picture.height


def test_its_bag_replays_to_the_same_decisions(scoa, demo, tmp_path):
    live, _, out, _ = demo
    again, _ = scoa("replay", out, "--target", live["target"], "--out", tmp_path)
    for key in "outcome", "goals", "questions", "panoramas":
        assert again[key] == live[key]
    assert again["metrics"]["agreement"] > 0.7


def test_typed_replies_reach_the_policy(scoa, tmp_path):
    typed = "banana\nI don't know\nstop\n"
    record, log = scoa("demo", "--person", "keyboard", "--out", tmp_path, typed=typed)
    assert "Type yes, no" in log
    assert record["questions"][0]["reply"] == "unsure"
    assert (record["outcome"], record["success"]) == ("cancelled", False)
