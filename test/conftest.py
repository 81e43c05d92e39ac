import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scoa_ros.perception.detector import Detector
from scoa_ros.perception.vocabulary import LANDMARKS
from scoa_ros.perception.words import embeddings_of
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Scoa
from scoa_ros.sim.catalogue import kinds

DATA = Path(os.environ.get("SCOA_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("The real test data is absent. Name its folder in SCOA_TEST_DATA.")
    return DATA


@pytest.fixture(scope="session")
def nav(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nav")
    for archive in (data / "nav").glob("*.tar.xz"):
        subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def words():
    return embeddings_of([*kinds(), *LANDMARKS], None)


@pytest.fixture(scope="session")
def policy():
    return Scoa(checkpoint.load())


@pytest.fixture(scope="session")
def scoa():
    """Runs the command with --json, and gives its document and its standard error."""

    def run(*words, typed="", status=0):
        command = [sys.executable, "-m", "scoa_ros", *map(str, words), "--json"]
        done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=900)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return json.loads(done.stdout), done.stderr

    return run
