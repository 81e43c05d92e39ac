"""Bad input exits with 2 and one line."""

import shlex

import pytest
import safetensors.torch
import torch
from PIL import Image

from scoa_ros.cli.main import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.effect_noise((400, 200), 50).save("room.jpg")
    Image.new("RGB", (640, 480)).save("snapshot.png")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "room.jpg").read_bytes()[:3000])
    (tmp_path / "text.jpg").write_text("no picture")
    (tmp_path / "far.yaml").write_text("/**:\n  ros__parameters:\n    radius: -3\n")
    (tmp_path / "flat.yaml").write_text("radius: 3\n")
    safetensors.torch.save_file({"x": torch.ones(1)}, "other.safetensors")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("demo --target ''", "name is empty"),
        ("find ' '", "name is empty"),
        ("find mug --namespace 9-lives", "no ROS namespace"),
        ("look room.jpg --labels ,", "name is empty"),
        ("look room.jpg --labels bed --models nowhere", "model.safetensors is missing"),
        ("demo --checkpoint gone.safetensors", "gone.safetensors is missing"),
        ("evaluate houses --checkpoint text.jpg", "not a checkpoint"),
        ("evaluate houses --checkpoint other.safetensors", "has the format None"),
        ("look room.jpg gone.jpg --labels bed", "gone.jpg: No such file"),
        ("look text.jpg --labels bed", "not a picture"),
        ("look cut.jpg --labels bed", "damaged"),
        ("look . --labels bed", "Is a directory"),
        ("look snapshot.png --labels bed", "twice as wide"),
        ("demo --params far.yaml", "radius = -3.0. Make it a number from 1.0 to 200.0"),
        ("demo --params flat.yaml", "ros__parameters"),
        ("demo --out room.jpg/runs", "Cannot write in"),
        ("demo --house -1", "not a whole number from 0"),
        ("demo --person cat", "simulated"),
        ("evaluate houses --wrong nan", "not a number from 0 to 1"),
        ("evaluate houses --camera 250x250", "no camera such as"),
        ("evaluate houses --second --modelled", "keeps no pictures"),
        ("evaluate seeing --data .", "labels.json"),
        ("train houses --config gone.yaml --out run", "gone.yaml"),
    ],
)
def test_one_clear_message(files, capfd, command, words):
    assert main(shlex.split(command)) == 2
    out, error = capfd.readouterr()
    assert not out
    assert words in error.splitlines()[-1]
    assert "Traceback" not in error
