"""`scoa train`."""

import os
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.folder import Data
from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped, writable
from scoa_ros.settings import checked, read_yaml
from scoa_ros.training.settings import GuideSettings, PaperSettings, Settings


def run(arguments: Namespace) -> dict[str, str]:
    if arguments.subject == "sensor":
        from scoa_ros.training.sensor import measure_sensor

        made = measure_sensor(writable(arguments.out), arguments.count, arguments.models)
        return {"checkpoint": str(made)}
    subject, config, out = arguments.subject, arguments.config, arguments.out
    if subject == "guide":
        from scoa_ros.training.guide.stages import train_guide

        # One checkpoint holds the paper's methods and ours.
        file = shipped("config/guide.yaml") if config in ("robot", "paper") else Path(config)
        steps, data = (
            checked(GuideSettings, read_yaml(file), source=str(file)),
            Data(arguments.data),
        )
        return {"checkpoint": str(train_guide(data, writable(out), steps, arguments.models))}
    if subject == "houses" and config == "paper":
        raise ScoaError("Only the robot configuration trains on houses. Give --config robot.")
    own = "robot" if subject == "houses" else f"robot-{subject}"
    file = shipped(f"config/{own if config == 'robot' else config}.yaml")
    given = read_yaml(file := file if config in ("robot", "paper") else Path(config))
    if subject != "houses" and _is_paper(given):
        return {
            "checkpoint": str(_paper(arguments, checked(PaperSettings, given, source=str(file))))
        }
    given = read_yaml(shipped(f"config/{own}.yaml")) | given
    settings = checked(Settings, given, source=str(file))
    if subject == "houses":
        from scoa_ros.training.houses import train_houses

        return {"checkpoint": str(train_houses(writable(out), settings, arguments.models))}
    from scoa_ros.training.graphs import train_graphs

    if arguments.features:
        raise ScoaError("--features are the paper configuration's. Give --config paper.")
    made = train_graphs(
        subject, Data(arguments.data).root, writable(out), settings, arguments.models
    )
    return {"checkpoint": str(made)}


def _is_paper(given: dict[str, Any]) -> bool:
    """A file is the robot configuration's only if it names a setting that the paper's lacks."""
    robot, paper = ({field.name for field in fields(kind)} for kind in (Settings, PaperSettings))
    return not given.keys() & (robot - paper)


def _paper(arguments: Namespace, settings: PaperSettings) -> Path:
    from scoa_ros.training.paper import train_paper

    data, features, models = Data(arguments.data), arguments.features, arguments.models
    made = train_paper(arguments.subject, data, writable(arguments.out), settings, features, models)
    if int(os.environ.get("RANK", 0)):
        raise SystemExit  # Of torchrun's processes, the first speaks for all.
    return made


def describe(result: dict[str, str]) -> str:
    return f"Wrote {result['checkpoint']}"
