from dataclasses import asdict

import pytest

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.nodes import parameters
from scoa_ros.settings import checked, read_yaml
from scoa_ros.training.settings import GuideSettings, PaperSettings, Settings


def read(tmp_path, content):
    (file := tmp_path / "mine.yaml").write_bytes(content)
    return checked(Settings, read_yaml(file), source=file.name)


def test_the_shipped_files_list_every_default():
    assert read_yaml(shipped("config/robot.yaml")) == asdict(Settings())
    assert read_yaml(shipped("config/paper.yaml")) == asdict(PaperSettings())
    assert read_yaml(shipped("config/guide.yaml")) == asdict(GuideSettings())
    on_a_robot = parameters.ON_A_ROBOT.values()
    defaults = {name: value for kind in on_a_robot for name, value in asdict(kind()).items()}
    assert parameters.read_file(shipped("config/params.yaml")) == defaults


def test_every_shipped_variant_of_the_paper_is_a_different_valid_one():
    variants = [*read_yaml(shipped("config/ablations.yaml")).values()]
    variants.append(read_yaml(shipped("config/paper-full.yaml")))
    made = {(v.pop("benchmark", ""), checked(PaperSettings, v, source="")) for v in variants}
    assert len(made) == len(variants)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"image_topic": "a,b", "depth_topic": "c"}, "one depth_topic for each"),
        ({"fov_deg": "200"}, "at most 170, or 360"),
        ({"radius": "[5"}, "Make it a number"),
    ],
)
def test_bad_launch_arguments_are_named(given, words):
    with pytest.raises(ScoaError, match=words):
        parameters.of_launch(given)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(tmp_path, encoding):
    text = "# café\r\nlearning_rate: 1e-3\r\ntime_limit: 50\r\n"
    assert read(tmp_path, text.encode(encoding)) == Settings(learning_rate=0.001, time_limit=50)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"epoch: 3", "Did you mean epochs"),
        (b"epochs: 2.5", "whole number from 1 to 100"),
        (b"epochs: yes", "whole number"),
        (b"learning_rate: .nan", "number from"),
        (b"learning_rate: 0,003", "number from"),
        (b"seed: 1\nseed: 2", "seed is set twice"),
        (b"seed: [", "not valid YAML"),
        (b"seed 1", "holds no settings"),
    ],
)
def test_each_mistake_is_named(tmp_path, content, words):
    with pytest.raises(ScoaError, match=words):
        read(tmp_path, content)
