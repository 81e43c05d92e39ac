"""`scoa find`."""

import sys
from argparse import Namespace
from typing import Any

from scoa_ros.cli.records import describe, failed
from scoa_ros.nodes.interfaces import require_ros
from scoa_ros.nodes.parameters import in_namespace
from scoa_ros.perception.vocabulary import clean_name

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    target, remap = clean_name(" ".join(arguments.words)), in_namespace(arguments.namespace)
    require_ros()
    from scoa_ros.nodes.base import spin
    from scoa_ros.nodes.console import ConsoleNode

    console = spin(lambda: ConsoleNode(target, keyboard=True, start_up=arguments.wait), remap)
    record = console.record()
    if report := console.status["report"]:
        print(f"Report, on the policy node's computer: {report}", file=sys.stderr)
    return record
