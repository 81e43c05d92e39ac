"""`scoa find`."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from scoa_ros.cli.records import describe, failed
from scoa_ros.nodes.interfaces import require_ros
from scoa_ros.nodes.parameters import in_namespace
from scoa_ros.perception.vocabulary import clean_name

__all__ = ["describe", "failed", "run"]


def run(arguments: Namespace) -> dict[str, Any]:
    return follow("target", clean_name(" ".join(arguments.words)), arguments)


def follow(topic: str, words: str, arguments: Namespace) -> dict[str, Any]:
    """Gives a running robot a job, and its record when that is done."""
    remap = in_namespace(arguments.namespace)
    require_ros()
    from scoa_ros.nodes.base import spin
    from scoa_ros.nodes.console import ConsoleNode

    with tempfile.TemporaryDirectory(prefix="scoa-") as scratch:
        view, wait = Path(scratch, "view.jpg"), arguments.wait
        if topic == "target":
            print(f"The view that a question is about will be in {view}", file=sys.stderr)
        console = spin(
            lambda: ConsoleNode(words, topic, keyboard=True, start_up=wait, view=view), remap
        )
    record = console.record()
    if report := console.status["report"]:
        print(f"Report, on the policy node's computer: {report}", file=sys.stderr)
    return record
