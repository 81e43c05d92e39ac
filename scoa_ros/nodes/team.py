"""Runs nodes as child processes on loopback, where there is no `ros2 launch`."""

import ctypes
import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.nodes import interfaces
from scoa_ros.nodes.parameters import in_namespace

_PR_SET_PDEATHSIG = 1


class Team:
    """Its nodes have a namespace and a ROS domain to themselves, so no real robot hears them.
    The calling process joins that domain while the team lasts."""

    def __init__(self) -> None:
        self.namespace = f"/scoa_{secrets.token_hex(4)}"
        interfaces.load()
        self._scratch = tempfile.TemporaryDirectory(prefix="scoa-")
        self.processes: dict[str, subprocess.Popen] = {}

    def __enter__(self) -> "Team":
        self._outside = dict(os.environ)
        for name in list(os.environ):
            if name.startswith(("ROS_STATIC", "ROS_DISCOVERY", "FASTDDS", "CYCLONEDDS")):
                del os.environ[name]
        os.environ.update(
            ROS_DOMAIN_ID=str(50 + secrets.randbelow(50)),
            RMW_IMPLEMENTATION="rmw_fastrtps_cpp",
            FASTRTPS_DEFAULT_PROFILES_FILE=str(shipped("config/loopback.xml")),
            ROS_AUTOMATIC_DISCOVERY_RANGE="SYSTEM_DEFAULT",
            ROS_LOG_DIR=self._scratch.name,
        )
        os.environ.pop("ROS_LOCALHOST_ONLY", None)
        return self

    @property
    def ros_arguments(self) -> list[str]:
        return in_namespace(self.namespace)

    def start(self, name: str, parameters: Mapping[str, Any]) -> None:
        file = Path(self._scratch.name) / f"{name}.yaml"
        content = {"/**": {"ros__parameters": {"use_sim_time": False, **parameters}}}
        # JSON is YAML with all text quoted, so ROS cannot take a folder named 1e3 for a number.
        file.write_bytes(json.dumps(content, ensure_ascii=False).encode())
        command = [sys.executable, "-m", f"scoa_ros.nodes.{name}", *self.ros_arguments]
        command += ["--params-file", str(file), "--log-level", "warn"]
        libc = ctypes.CDLL(None)
        with self._log(name).open("ab") as log:
            self.processes[name] = subprocess.Popen(
                command,
                env=os.environ | {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{message}"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C is for the caller, and the node ends even if the caller is killed.
                start_new_session=True,
                preexec_fn=lambda: libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM),
            )

    def log(self, name: str) -> str:
        return self._log(name).read_text(errors="replace").strip()

    def check(self) -> None:
        for name, process in self.processes.items():
            if process.poll() == 2:
                raise ScoaError(self.log(name))
            if process.poll() is not None:
                raise ScoaError(
                    f"The {name} node ended with {process.returncode}. {self.log(name)}"
                )

    def __exit__(self, *_: object) -> None:
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(6)
            process.kill()
            process.wait()
        self._scratch.cleanup()
        os.environ.clear()
        os.environ.update(self._outside)

    def _log(self, name: str) -> Path:
        return Path(self._scratch.name) / f"{name}.log"
