"""Times `scoa replay`, and takes its peak memory, on a bag and on one ten times as long.

Usage: python test/benchmark_replay.py PANORAMA.jpg SCRATCH_FOLDER

The robot drives at 0.3 m/s, with a corner every 5 m and a full turn every 10 m. Its raw 640x480
pictures come at 15 Hz, and are cut from the panorama. The long bag needs 6 GB of disk.
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from recordings import CAMERA, record, track_of

from scoa_ros.perception.panorama import Panorama

LAP = [(7.85, 0, 0.8), (16.7, 0.3, 0), (math.pi / 1.6, 0, 0.8), (16.7, 0.3, 0), (2, 0, -0.8)]


def measure(world, folder, laps):
    track = track_of(*LAP * laps)
    bag = record(folder / "bag", world, track, camera=CAMERA.resized(640, 480), hertz=15)
    began = time.monotonic()
    command = [sys.executable, "-m", "scoa_ros", "replay", bag, "--target", "mug", "--out", folder]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    seconds = time.monotonic() - began
    assert status == 0
    run = json.loads((folder / "run.json").read_bytes())
    return {
        "bag_gb": round(sum(file.stat().st_size for file in bag.iterdir()) / 1e9, 2),
        "recording_s": run["robot_seconds"],
        "panoramas": len(run["panoramas"]),
        "replay_s": round(seconds, 1),
        "times_faster": round(run["robot_seconds"] / seconds, 1),
        "peak_memory_mb": usage.ru_maxrss // 1024,
    }


if __name__ == "__main__":
    for laps in 4, 40:
        with tempfile.TemporaryDirectory(dir=sys.argv[2]) as scratch:
            print(measure(Panorama.read(Path(sys.argv[1])), Path(scratch), laps), flush=True)
