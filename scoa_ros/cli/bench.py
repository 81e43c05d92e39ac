"""`scoa bench`."""

from argparse import Namespace

from scoa_ros.cli.tables import figures as describe
from scoa_ros.evaluation.bench import bench

__all__ = ["describe", "run"]


def run(arguments: Namespace) -> dict[str, float]:
    return bench(arguments.checkpoint, arguments.models)
