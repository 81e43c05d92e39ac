"""Runs a command, and prints its result or its one error."""

import importlib
import json
import os
import sys
from contextlib import redirect_stdout

from scoa_ros.cli.arguments import parser
from scoa_ros.errors import ScoaError


def main(words: list[str] | None = None) -> int:
    try:
        arguments = parser().parse_args(words)
        # Each command imports only what it needs, since torch alone takes seconds.
        command = importlib.import_module(f"scoa_ros.cli.{arguments.command}")
        with redirect_stdout(sys.stderr):
            result = command.run(arguments)
        print(json.dumps(result) if arguments.json else command.describe(result), flush=True)
    except ScoaError as error:
        print(f"scoa: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return int(command.failed(result)) if hasattr(command, "failed") else 0
