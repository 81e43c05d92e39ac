"""Searches through the real `ros2 launch`, with the real Nav2 driving the simulator's base.

Usage: python test/benchmark_nav2.py SCRATCH [FIRST_SEED [COUNT]]
"""

import json
import sys
from pathlib import Path

from launching import launched

from scoa_ros.geometry.pose import Pose
from scoa_ros.sim.episode import Episode


def main(scratch, first=1_000_000, count=10):
    for seed in range(int(first), int(first) + int(count)):
        episode, out = Episode.generate(seed), Path(scratch) / str(seed)
        out.mkdir(parents=True, exist_ok=True)
        if not (out / "run.json").exists():
            given = f"house:={seed}", f"target:={episode.target}", f"known_map:={seed % 5 == 4}"
            with (out / "log").open("w") as log:
                launched(out, "sim.launch.py", "nav2:=true", "pace:=3", *given, log=log)
        run = json.loads((out / "run.json").read_bytes())
        success = run["outcome"] == "found" and episode.succeeds_at(Pose(*run["pose"]).point)[0]
        failed, late = map((out / "log").read_text().count, ["Goal failed", "Control loop missed"])
        print(
            f"{seed} {episode.target}: success {success}, {run['robot_seconds']:.0f} s, {failed} "
            f"of {len(run['goals'])} goals failed, {late} control cycles late. {run['reason']}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
