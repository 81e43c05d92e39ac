"""`scoa train`."""

from argparse import Namespace
from pathlib import Path

from scoa_ros.files import shipped, writable
from scoa_ros.perception.detector import Detector
from scoa_ros.settings import checked, read_yaml
from scoa_ros.training.houses import train_houses
from scoa_ros.training.sensor import measure_sensor
from scoa_ros.training.settings import Settings


def run(arguments: Namespace) -> dict[str, str]:
    if arguments.subject == "sensor":
        made = measure_sensor(writable(arguments.out), arguments.count, Detector(arguments.models))
    else:
        file = (
            shipped("config/robot.yaml") if arguments.config == "robot" else Path(arguments.config)
        )
        settings = checked(Settings, read_yaml(file), source=str(file))
        made = train_houses(writable(arguments.out), settings, arguments.models)
    return {"checkpoint": str(made)}


def describe(result: dict[str, str]) -> str:
    return f"Wrote {result['checkpoint']}"
