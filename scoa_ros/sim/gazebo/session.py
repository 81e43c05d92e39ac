"""Our end of a Gazebo that runs in lockstep, in a process of its own and on loopback."""

import os
import secrets
import subprocess
import tempfile
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, NamedTuple

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import Pose
from scoa_ros.geometry.transforms import Placement
from scoa_ros.sim.gazebo.installation import installed
from scoa_ros.sim.gazebo.world import STEP, prepare
from scoa_ros.sim.house import House

_PATIENCE = 300
"""Seconds for one request. The first loads the world."""


class Moment(NamedTuple):
    poses: dict[str, Placement]
    """`odom` and `truth`."""
    readings: dict[str, tuple[Any, dict[str, Placement]]]
    """Of the sensors that have given one, each with the poses at its time."""
    touching: bool


def private_network() -> dict[str, str]:
    return {"GZ_IP": "127.0.0.1", "GZ_PARTITION": f"scoa_{secrets.token_hex(4)}"}


class Session:
    def __init__(self, place: Path | House, start: Pose) -> None:
        prefix, self._scratch = installed(), tempfile.TemporaryDirectory(prefix="scoa-")
        folder = Path(self._scratch.name)
        world, variables = prepare(place, start, folder, real_time=False)
        variables |= private_network() | {
            "HOME": os.environ.get("HOME", str(folder)),
            "PATH": f"{prefix}/bin:{os.defpath}",
            "OGRE2_RESOURCE_PATH": f"{prefix}/lib/OGRE-Next",
        }
        self._connection, theirs = Pipe()
        self._log, server = folder / "log", Path(__file__).with_name("server.py")
        with theirs, self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [prefix / "bin/python", "-I", server, world, str(theirs.fileno())],
                env=variables,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def run(self, speed: float, turn: float, seconds: float, wanted: set[str]) -> Moment:
        steps = round(seconds / STEP)
        try:
            self._connection.send((speed, turn, steps, steps * STEP, wanted))
            if self._connection.poll(_PATIENCE):
                return Moment(*self._connection.recv())
        except (EOFError, OSError):
            pass
        said = "\n".join(self._log.read_text(errors="replace").splitlines()[-6:])
        raise ScoaError(f"Gazebo has stopped. Check that it can load the world. It said:\n{said}")

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._connection.close()
        self._scratch.cleanup()
