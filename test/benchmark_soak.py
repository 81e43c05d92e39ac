"""Short searches in a row by the same nodes, each with a fault.

Usage: python test/benchmark_soak.py SCRATCH [COUNT]
"""

import random
import re
import sys
import time
from collections import Counter
from pathlib import Path

from bystander import beside
from puppet import Faults, Puppet

from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.waiting import poll

NODES = "panorama", "policy", "guard"
TARGETS = "mug", "keys", "sofa", "red backpack", "kettle"


def megabytes(process):
    return (
        int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        // 1000
    )


def main(scratch, count=200):
    rng, endings = random.Random(0), Counter()
    with beside(
        NODES, {"image_topic": "eye/image", "time_limit": 5, "out": scratch}, Puppet
    ) as robot:
        puppet = robot.puppet

        def restart():
            puppet.restart_nav2()
            time.sleep(0.3)
            robot.goals.clear()  # They died with it.

        faults = {
            "dropped frames": lambda: setattr(puppet.faults, "dropped", 0.8),
            "late frames": lambda: vars(puppet.faults).update(late=10, shuffled=True),
            "aborted goals": lambda: vars(puppet.faults).update(aborts=1, spins_left=1),
            "rejected goals": lambda: setattr(puppet.faults, "rejects", 2),
            "Nav2 restart": restart,
            "clock back": lambda: puppet.shift_clock(-rng.choice([1, 30, 1e6])),
            "clock ahead": lambda: puppet.shift_clock(rng.choice([1, 30, 1e6])),
            "odometry jump": puppet.reset_odometry,
            "cancel": robot.stop,
            "new target": robot.search,
        }
        for number in range(1, int(count) + 1):
            puppet.faults, puppet.pose = Faults(drive_ticks=12), Pose(0, 0, rng.uniform(-3, 3))
            time.sleep(0.15)
            robot.search(rng.choice(TARGETS))
            if rng.random() < 0.7:
                time.sleep(rng.uniform(0, 0.7))
            else:
                poll(lambda: robot.idle() or (robot.status["goal"] or {}).get("pose"), 30)
            faults[name := rng.choice(list(faults))]()
            record = robot.ending()
            endings[
                name, record["reason"] if record["outcome"] == "failed" else record["outcome"]
            ] += 1
            robot.team.check()
            assert poll(lambda: not robot.moving(), 1), f"A goal runs on after {name}."
            if number % 25 == 0:
                sizes = {name: megabytes(robot.team.processes[name]) for name in NODES}
                print(f"After {number} searches, MB: {sizes}", flush=True)
    for (name, ending), times in sorted(endings.items()):
        print(f"{name}: {ending} x{times}")


if __name__ == "__main__":
    main(*sys.argv[1:])
