import json
import re

import numpy as np

from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.report import folder
from scoa_ros.search.decisions import Ask
from scoa_ros.search.reasons import Reasons
from scoa_ros.search.record import Exchange, Outcome, Run, Step

HOSTILE = '"><script>alert(1)</script>{{ 7 * 7 }}'


def run_for(target, shade=120):
    pose = Pose(1, 1, 0)
    jpeg = Panorama(np.full((64, 128, 3), shade, np.uint8), np.ones((64, 128), bool)).jpeg()
    seen = Observation(pose, 0.9, [Sighting(target, 0.9, 0, 0, 0.2, 0.2)], [], {}, jpeg)
    ask = Ask(Question("confirmation", f"Is that the {target}?", pose, 0), self_answer=True)
    return Run(
        target,
        Outcome.CANCELLED,
        path=[pose],
        panoramas=[seen],
        questions=[Exchange(ask, Reply.STOP, 0)],
        steps=[Step(0, ask, Reasons(), 0.0)],
        costmap=Grid(np.zeros((40, 40), np.int8), 0.05, Pose(0, 0, 0)),
    )


def test_the_report_is_one_file_in_which_text_stays_text(tmp_path):
    page = folder.write(run_for(HOSTILE), tmp_path).read_text()
    assert "<script>alert" not in page
    assert "Is that the &#34;&gt;&lt;script&gt;alert(1)&lt;/script&gt;{{ 7 * 7 }}?" in page
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 3


def test_a_second_run_loses_neither_the_first_nor_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    folder.write(run_for("mug"), tmp_path)
    first = {file.name: file.read_bytes() for file in tmp_path.iterdir() if file.suffix != ".txt"}
    folder.write(run_for("bed", shade=0), tmp_path)
    (earlier,) = (tmp_path / "earlier").iterdir()
    assert {file.name: file.read_bytes() for file in earlier.iterdir()} == first
    assert json.loads((tmp_path / "run.json").read_bytes())["target"] == "bed"
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_run_that_never_began_has_a_report(tmp_path):
    page = folder.write(Run("mug", Outcome.FAILED, "No images."), tmp_path).read_text()
    assert "No images." in page
