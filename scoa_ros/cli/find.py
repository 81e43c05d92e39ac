"""`scoa find`."""

import re
import sys
from argparse import Namespace
from typing import Any

from scoa_ros.cli.records import describe, failed
from scoa_ros.errors import ScoaError
from scoa_ros.nodes.interfaces import require_ros
from scoa_ros.perception.vocabulary import clean_name

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    target, namespace = clean_name(" ".join(arguments.words)), "/" + arguments.namespace.strip("/")
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace, re.ASCII):
        raise ScoaError(f"{namespace!r} is no ROS namespace. Give one such as /robot1.")
    require_ros()
    from scoa_ros.nodes.base import spin
    from scoa_ros.nodes.console import ConsoleNode

    remap = ["--ros-args", "-r", f"__ns:={namespace}"]
    console = spin(lambda: ConsoleNode(target, keyboard=True, start_up=arguments.wait), remap)
    record = console.record()
    if report := console.status["report"]:
        print(f"Report, on the policy node's computer: {report}", file=sys.stderr)
    return record
