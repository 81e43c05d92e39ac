"""`scoa demo` from end to end: real nodes, rendered pictures and the real detector."""

import json
from pathlib import Path

from PIL import Image


def processes_that_mention(text):
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            found += [file] * (text.encode() in file.read_bytes())
        except OSError:
            continue
    return found


def test_the_demo_finds_its_target_by_asking(scoa, tmp_path, monkeypatch):
    monkeypatch.setenv("SCOA_TEST_MARK", tmp_path.name + str(id(tmp_path)))
    record, log = scoa("demo", "--out", tmp_path)
    assert not processes_that_mention(tmp_path.name + str(id(tmp_path)))
    assert (record["outcome"], record["success"]) == ("found", True)
    assert record == json.loads((tmp_path / "run.json").read_bytes())
    assert {question["reply"] for question in record["questions"]} in ({"yes"}, {"yes", "no"})
    page = (tmp_path / "report.html").read_text()
    for question in record["questions"]:
        assert f"Robot: {question['text']}" in log
        assert question["text"] in page
    assert record["target"] in [s["label"] for p in record["panoramas"] for s in p["sightings"]]
    with Image.open(tmp_path / record["panoramas"][0]["image"]) as picture:
        assert picture.width == 2 * picture.height


def test_typed_replies_reach_the_policy(scoa, tmp_path):
    typed = "banana\nI don't know\nstop\n"
    record, log = scoa("demo", "--person", "keyboard", "--out", tmp_path, typed=typed)
    assert "Type yes, no" in log
    assert record["questions"][0]["reply"] == "unsure"
    assert (record["outcome"], record["success"]) == ("cancelled", False)
