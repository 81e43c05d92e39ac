"""The real `ros2 launch` and the real Nav2, wherever they are installed."""

import json
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from scoa_ros.nodes.team import Team
from scoa_ros.nodes.waiting import poll

ROS2 = shutil.which("ros2")
QUIET = "speak:=false", "listen:=false"


def needs(*packages):
    def has(name):
        return not subprocess.run([ROS2, "pkg", "prefix", name], capture_output=True).returncode

    return pytest.mark.skipif(
        not (ROS2 and all(map(has, packages))),
        reason=f"Needs `ros2 launch`, and {' and '.join(packages)} built and sourced.",
    )


needs_nav2 = needs("scoa_ros", "nav2_bt_navigator", "nav2_regulated_pure_pursuit_controller")


@contextmanager
def launch(*words, log=None):
    # A shell's background jobs ignore SIGINT, and so would their children.
    command = ["env", "--default-signal=INT", ROS2, "launch", *words]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.wait(60)


def nav2(namespace):
    return launch(Path(__file__).with_name("nav2.launch.py"), f"namespace:={namespace}")


def launched(out, file, *arguments, log=None):
    """The record of the search that it runs."""
    with Team(), launch("scoa_ros", file, f"out:={out}", *QUIET, *arguments, log=log) as process:
        poll(lambda: (out / "report.html").exists() or process.poll() is not None, 1200)
    return json.loads((out / "run.json").read_bytes())
