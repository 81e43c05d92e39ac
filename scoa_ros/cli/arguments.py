"""The command line. Each command's work is in the module of its name."""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from scoa_ros.errors import ScoaError
from scoa_ros.search.limits import PARTIAL_EVERY

_LAST_SEED = 2**31 - 1
_BENCHMARKS = "cvdn", "reverie"
_ROLES = "image", "camera_info", "depth", "odom", "scan", "map"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # As in --at -2,3.

    def error(self, message: str) -> NoReturn:
        raise ScoaError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def _number(kind: type, least: float, most: float) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"{text!r} is not {noun} from {least} to {most}")

    return read


def _point(text: str) -> tuple[float, float]:
    if len(parts := text.split(",")) != 2:
        raise argparse.ArgumentTypeError(f"{text!r} is not X,Y in metres, such as 2.5,-1")
    x, y = map(_number(float, -1e7, 1e7), parts)
    return x, y


def _camera(text: str) -> tuple[Any, ...]:
    if len(parts := text.split(",")) != 4:
        raise argparse.ArgumentTypeError(f"{text!r} is no camera such as 250,250,45,0.25")
    pixels = _number(int, 64, 4096)
    readers = pixels, pixels, _number(float, 20, 140), _number(float, 0.05, 2)
    return tuple(read(part) for read, part in zip(readers, parts, strict=True))


def named_topics(arguments: argparse.Namespace) -> dict[str, str | None]:
    return {role: getattr(arguments, f"{role}_topic") for role in _ROLES}


def _bag_options(add: Callable[..., Any]) -> None:
    for role in _ROLES:
        add(f"--{role.replace('_', '-')}-topic", metavar="TOPIC", help="where several fit")
    add(
        "--fov-deg",
        type=lambda text: 360.0 if text in ("360", "360.0") else _number(float, 5, 170)(text),
        default=0.0,
        help="the camera's horizontal field of view, instead of a calibration; or 360",
    )


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="scoa", description="Find a named object in an unknown house, by asking.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    seed = _number(int, 0, _LAST_SEED)
    runs = {"type": Path, "default": Path("runs"), "metavar": "DIR", "help": "default: %(default)s"}
    shared: dict[str, dict[str, Any]] = {
        "--json": {"action": "store_true", "help": "print one JSON document"},
        "--checkpoint": {"type": Path, "metavar": "FILE", "help": "instead of the shipped weights"},
        "--data": {"type": Path, "required": True, "metavar": "DIR", "help": "see docs/paper.md"},
        "--namespace": {"default": "/", "help": "the robot's"},
        "--wait": {
            "type": _number(float, 0, 3600),
            "default": 15,
            "metavar": "SECONDS",
            "help": "for the robot's nodes",
        },
        "--features": {
            "type": Path,
            "metavar": "TSV|DIR",
            "help": "ResNet-152 features, or panoramas to make them from, instead of captions",
        },
        "--person": {
            "choices": ("simulated", "none"),
            "default": "simulated",
            "help": "who answers",
        },
        "--wrong": {
            "type": _number(float, 0, 1),
            "default": 0.0,
            "metavar": "FRACTION",
            "help": "of replies to flip",
        },
        "--models": {
            "type": Path,
            "metavar": "DIR",
            "help": "pretrained models, instead of downloads",
        },
    }

    def command(group: Any, name: str, about: str, *options: str) -> Callable[..., Any]:
        sub = group.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        for option in ("--json", *options):
            sub.add_argument(option, **shared[option])
        return sub.add_argument

    def family(name: str, about: str) -> Any:
        sub = commands.add_parser(name, help=about)
        return sub.add_subparsers(dest="subject", required=True, metavar="WHAT")

    add = command(
        commands,
        "demo",
        "search a generated house, through the ROS nodes",
        "--checkpoint",
        "--models",
    )
    add("--house", type=seed, default=5, metavar="SEED", help="default: %(default)s")
    add("--target", metavar="WORDS", help="default: something that the house holds")
    add(
        "--person",
        choices=("simulated", "keyboard", "voice", "none"),
        help="who answers; by default simulated, or none with --world",
    )
    add("--gazebo", action="store_true", help="in Gazebo, which is installed on first use")
    add("--world", type=Path, metavar="FILE", help="a Gazebo world, instead of a generated house")
    add("--start", metavar="X,Y,YAW", help="in that world; default: 0,0,0")
    add("--out", **runs)
    add("--memory", type=Path, metavar="DIR", help="house memories to draw on and add to")
    add("--params", type=Path, metavar="FILE", help="a ROS parameter file for the nodes")

    add = command(
        commands,
        "find",
        "start a search on a running robot, and follow it",
        "--namespace",
        "--wait",
    )
    add("words", nargs="+", metavar="WORDS", help="what to look for")

    add = command(commands, "guide", "talk a lost person to a destination", "--models")
    add("words", nargs="*", metavar="WORDS", help="where they are and want to go; else it asks")
    add("--house", type=seed, default=5, metavar="SEED", help="a generated one; default: 5")
    add("--memory", type=Path, metavar="DIR", help="a saved house memory instead")
    add("--person", choices=("keyboard", "voice", "simulated"), default="keyboard")
    add("--out", **runs)
    add("--robot", action="store_true", help="ask the running robot, which can also come to you")
    add("--namespace", **shared["--namespace"])
    add("--wait", **shared["--wait"])

    add = command(commands, "look", "say what the robot sees in 360-degree pictures", "--models")
    add("images", nargs="+", type=Path, metavar="IMAGE")
    add("--labels", required=True, metavar="A,B", help="the names to look for")

    add = command(commands, "replay", "run the agent over recordings, with no ROS", "--models")
    add("bags", nargs="+", type=Path, metavar="BAG", help="several are compared")
    add("--target", required=True, metavar="WORDS")
    add("--at", type=_point, metavar="X,Y", help="where the target is, to score goal progress")
    add("--person", choices=("bag", "keyboard", "voice", "none"), default="bag", help="who answers")
    add(
        "--checkpoint",
        action="append",
        type=Path,
        metavar="FILE",
        help="or `shipped`; several are compared",
    )
    add(
        "--every",
        type=_number(float, 0.5, 1000),
        default=PARTIAL_EVERY,
        metavar="METRES",
        help="between partial panoramas",
    )
    add("--out", **runs)
    _bag_options(add)

    add = command(commands, "check", "say whether a robot or a bag can be used, and if not, why")
    add("bag", nargs="*", metavar="BAG | NAME:=VALUE", help="a bag, or a robot's launch arguments")
    add("--namespace", **shared["--namespace"])
    add("--wait", type=_number(float, 1, 600), default=4, metavar="SECONDS", help="to listen to it")
    _bag_options(add)

    add = command(commands, "hear", "say what the robot takes recordings to mean", "--models")
    add(
        "recordings",
        nargs="+",
        type=Path,
        metavar="WAV",
        help="files, or folders such as yes/ and no/",
    )
    add("--recognizer", choices=("vosk", "whisper"), default="vosk", help="default: %(default)s")

    train = family("train", "train, resumably")
    add = command(train, "houses", "train the policy in generated houses", "--models")
    add("--config", default="robot", metavar="robot|FILE", help="training settings")
    add("--out", type=Path, required=True, metavar="DIR")
    add = command(train, "sensor", "fit training's sensor model to the detector", "--models")
    add("--count", type=_number(int, 1, 10_000), default=36, help="houses; default: %(default)s")
    add("--out", type=Path, required=True, metavar="DIR")
    for name in _BENCHMARKS:
        add = command(
            train,
            name,
            f"train on {name.upper()}",
            "--data",
            "--features",
            "--models",
        )
        add("--config", default="robot", metavar="robot|paper|FILE", help="training settings")
        add("--out", type=Path, required=True, metavar="DIR")

    add = command(
        train, "guide", "train the guide's locator, follower and baselines", "--data", "--models"
    )
    add("--config", default="robot", metavar="robot|FILE", help="a copy of config/guide.yaml")
    add("--out", type=Path, required=True, metavar="DIR")

    evaluate = family("evaluate", "score searches, perception or the guide")
    scoring = "--checkpoint", "--models", "--person", "--wrong"
    add = command(evaluate, "houses", "score searches in rendered houses", *scoring)
    add("--seed", type=seed, default=1_000_000, help="the first house; default: %(default)s")
    add("--count", type=_number(int, 1, 100_000), default=30, help="default: %(default)s")
    add("--policy", choices=("scoa", "frontier"), default="scoa")
    add(
        "--earshot",
        type=_number(float, 0.1, 1000),
        default=math.inf,
        metavar="METRES",
        help="the person answers only this near to the start",
    )
    add("--camera", type=_camera, default=(), metavar="W,H,DEGREES,METRES", help="and its height")
    add("--second", action="store_true", help="score a second search, with the first's memory")
    add("--modelled", action="store_true", help="see through the sensor model, which is quick")
    add("--cache", type=Path, metavar="DIR", help="keep detections there, to resume or compare")
    for name in _BENCHMARKS:
        add = command(
            evaluate, name, f"score an agent on {name.upper()}", *scoring, "--data", "--features"
        )
        add("--episodes", type=Path, metavar="FILE", help="default: val unseen")
        add("--policy", choices=("scoa", "random", "blind", "teacher"), default="scoa")
        add("--steps", type=_number(int, 1, 80), default=0, help="default: as in training")
        add(
            "--reference",
            choices=("oracle", "navigator", "mixed", "whole"),
            default="mixed",
            help="the teacher at whose end CVDN counts a success; default: %(default)s",
        )
        add("--trajectories", type=Path, metavar="FILE", help="score a submission, and run nothing")
    add = command(evaluate, "locate", "score the guide's locating of people", *scoring, "--data")
    add("--episodes", type=Path, metavar="FILE", help="WAY's or FGR2R's; default: WAY val unseen")
    add("--policy", choices=("scoa", "random", "words", "lstm", "scan"), default="scoa")
    add = command(
        evaluate, "directions", "score the guide's directions by a follower", *scoring, "--data"
    )
    add("--episodes", type=Path, metavar="FILE", help="R2R's; default: val unseen")
    generators = "scoa", "shortest", "seq2seq", "bleu", "bertscore", "follower"
    add("--policy", choices=generators, default="scoa", help="who writes them")
    add = command(evaluate, "seeing", "score the detector on labelled panoramas", "--models")
    add("--data", type=Path, required=True, metavar="DIR", help="pictures and labels.json")
    add("--precision", choices=("int8", "float"), default="int8", help="default: %(default)s")

    add = command(
        commands, "reproduce", "train and score the paper's tables", "--data", "--features"
    )
    add("runs", nargs="*", metavar="RUN", help="of config/ablations.yaml; default: all")
    add("--config", default="paper", metavar="paper|FILE", help="the settings that they change")
    add("--out", type=Path, required=True, metavar="DIR")

    about = "measure speed and memory beside the paper's pipeline"
    add = command(commands, "bench", about, "--checkpoint", "--models")
    add("--all", action="store_true", help="also the nodes, each command, and other input sizes")
    add("--maps", type=Path, metavar="DIR", help="as --all, with decisions on these maps too")
    return top
