"""Gazebo and its Python bindings, from conda-forge, in the user's cache."""

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from scoa_ros.errors import ScoaError

PACKAGES = "python=3.11", "gz-sim9", "gz-transport14-python", "gz-msgs11-python", "mesalib"
PREFIX = user_cache_path("scoa_ros") / "gazebo-9"
COMPLETE = PREFIX / "complete"


def installed() -> Path:
    """A conda environment holds its own path, so it is made in place and then marked."""
    PREFIX.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{PREFIX}.lock"):
        if COMPLETE.exists():
            return PREFIX
        if not (
            tool := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), "")
        ):
            raise ScoaError("Gazebo is installed with micromamba, mamba or conda. Install one.")
        print("Installing Gazebo (3 GB) from conda-forge, once.", file=sys.stderr)
        shutil.rmtree(PREFIX, ignore_errors=True)
        command = [tool, "create", "-y", "-q", "-p", str(PREFIX), "--override-channels"]
        if subprocess.run(
            [*command, "-c", "conda-forge", *PACKAGES], stdout=sys.__stderr__
        ).returncode:
            raise ScoaError("Could not install Gazebo. Check the network and the free disk space.")
        COMPLETE.touch()
    return PREFIX
