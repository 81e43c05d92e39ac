"""`scoa train`."""

import os
from argparse import Namespace
from pathlib import Path

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped, writable
from scoa_ros.settings import checked, read_yaml
from scoa_ros.training.settings import PaperSettings, Settings


def run(arguments: Namespace) -> dict[str, str]:
    if arguments.subject == "sensor":
        from scoa_ros.perception.detector import Detector
        from scoa_ros.training.sensor import measure_sensor

        made = measure_sensor(writable(arguments.out), arguments.count, Detector(arguments.models))
        return {"checkpoint": str(made)}
    own, other = ("robot", "paper") if arguments.subject == "houses" else ("paper", "robot")
    if arguments.config == other:
        raise ScoaError(
            f"Only the {own} configuration trains on {arguments.subject}. Give --config {own}."
        )
    file = shipped(f"config/{own}.yaml") if arguments.config == own else Path(arguments.config)
    if own == "robot":
        from scoa_ros.training.houses import train_houses

        settings = checked(Settings, read_yaml(file), source=str(file))
        made = train_houses(writable(arguments.out), settings, arguments.models)
    else:
        from scoa_ros.benchmarks.folder import Data
        from scoa_ros.training.paper import train_paper

        recipe = checked(PaperSettings, read_yaml(file), source=str(file))
        data = Data(arguments.data)
        made = train_paper(
            arguments.subject,
            data,
            writable(arguments.out),
            recipe,
            arguments.features,
            arguments.models,
        )
        if int(os.environ.get("RANK", 0)):
            raise SystemExit  # Of torchrun's processes, the first speaks for all.
    return {"checkpoint": str(made)}


def describe(result: dict[str, str]) -> str:
    return f"Wrote {result['checkpoint']}"
