"""How often the first step of a rendered staircase, 1 to 3 m off, is kept away from.

Usage: python test/benchmark_stairs.py [FIRST_SEED [COUNT]]
"""

import sys

from staircases import kept_away

from scoa_ros.perception.detector import Detector


def main(first=1_000_000, count=10):
    detector, seeds = Detector(), range(int(first), int(first) + int(count))
    for name, up, depth in (
        ("up", True, False),
        ("down", False, False),
        ("down, depth", False, True),
    ):
        print(
            f"{name}: {sum(kept_away(detector, s, up=up, depth=depth) for s in seeds)} of {count}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
