"""How far away a sighting is, from one viewpoint. `mapping.leads` adds the second."""

from dataclasses import replace

import numpy as np

from scoa_ros.geometry.grid import Scan
from scoa_ros.geometry.pose import Pose, angle_of, length_of, wrap
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.sighting import Sighting

_NEAR_SIDE = 35
"""The percentile of the ranges inside a box that counts as the thing and not its background."""


def range_from_depth(sighting: Sighting, panorama: Panorama) -> Sighting:
    if panorama.ranges is None:
        return sighting
    across, up = np.meshgrid(*[np.linspace(-0.3, 0.3, 9)] * 2)
    cells = panorama.cells(
        sighting.heading + across * sighting.width, sighting.elevation + up * sighting.height
    )
    ranges = panorama.ranges[cells]
    ranges = ranges[np.isfinite(ranges) & (ranges > 0)]
    if len(ranges) < across.size / 4:
        return sighting
    return replace(sighting, range=float(np.percentile(ranges, _NEAR_SIDE)), from_depth=True)


def ranged(sightings: list[Sighting], scan: Scan, *, seen_from: Pose) -> list[Sighting]:
    """With the lidar's ranges. One from depth is kept."""
    returns = seen_from.inverse().place(scan.points)
    returns = returns[length_of(returns).argsort()]
    headings, metres = angle_of(returns), length_of(returns)

    def one(seen: Sighting) -> Sighting:
        within = metres[np.abs(wrap(headings - seen.heading)) < max(0.4 * seen.width, 0.03)]
        if seen.from_depth or not len(within):
            return seen
        return replace(seen, range=float(within[len(within) * _NEAR_SIDE // 100]))

    return list(map(one, sightings))
