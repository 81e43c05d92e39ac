"""Searches in a Gazebo world, with nobody answering, scored by its list of objects.

Usage: python test/benchmark_gazebo.py WORLD_FOLDER OBJECTS_JSON SCRATCH [SEED]

The folder holds `worlds/` and `maps/`. The starts are drawn from the map, each at least 5 m from
every instance of its target.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from scoa_ros.evaluation.bench.floors import read_map
from scoa_ros.geometry.pose import length_of
from scoa_ros.mapping.routes import Roadmap, clearance
from scoa_ros.sim.episode import START_DISTANCE, SUCCESS_DISTANCE

TARGETS = (
    "bed", "refrigerator", "sofa", "television", "barbell",
    "dining table", "wardrobe", "trash bin", "ball", "shoe rack",
)  # fmt: skip


def gaps(points, things):
    """Metres from each point to the nearest of the things' boxes."""
    centres, sizes = np.array([((t["x"], t["y"]), t["size"][:2]) for t in things]).transpose(
        1, 0, 2
    )
    return length_of(np.maximum(np.abs(points[:, None] - centres) - sizes / 2, 0)).min(axis=1)


def main(folder, objects, scratch, seed=0):
    things = json.loads(Path(objects).read_bytes())["objects"]
    rng = np.random.default_rng(int(seed))
    floor = read_map(next(Path(folder).glob("maps/*/*.yaml")))
    roadmap = Roadmap(floor.with_cells(clearance(floor.cells != 0, floor.resolution) > 0.4))
    points = roadmap.points[~roadmap.cut_off()]
    points = points[gaps(points, [t for t in things if 0.1 < t["z"] < 1.5]) > 0.4]
    for target in TARGETS:
        instances, out = [t for t in things if t["label"] == target], Path(scratch) / target
        x, y = rng.choice(points[gaps(points, instances) >= START_DISTANCE])
        start = f"{x:.2f},{y:.2f},{rng.uniform(-3.14, 3.14):.2f}"
        if not (out / "run.json").exists():
            world = next(Path(folder).glob("worlds/*"))
            command = ["demo", "--gazebo", "--world", world, "--start", start, "--target", target]
            subprocess.run(
                [sys.executable, "-m", "scoa_ros", *command, "--out", out], stdout=sys.stderr
            )
        run = json.loads((out / "run.json").read_bytes())
        (gap,) = gaps(np.array([run["pose"][:2]]), instances)
        print(
            f"{target} from {start}: {run['outcome']}, {gap:.2f} m away, success "
            f"{run['outcome'] == 'found' and gap <= SUCCESS_DISTANCE}, "
            f"{run['robot_seconds']:.0f} s, {run['collisions']} collisions",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
