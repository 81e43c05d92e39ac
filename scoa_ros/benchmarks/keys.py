"""Which room each viewpoint is in. Only a simulated person and training's labels may know."""

import numpy as np

from scoa_ros.arrays import Ints
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.dialogue.questions import ROOMS

_KINDS = {
    0: "bathroom", 1: "bedroom", 2: "closet", 3: "dining room", 7: "hallway", 9: "utility room",
    10: "kitchen", 11: "living room", 14: "office", 19: "utility room",
}  # fmt: skip
"""By the line of Matterport's region_label.txt. A laundry room is a utility room."""


class Rooms:
    def __init__(self, data: Data, building: Building) -> None:
        lines = data.table("rooms/house_panos_gt.json").get(building.scan, {})
        kinds = (_KINDS.get(lines.get(name), "other") for name in building.names)
        self.kinds: Ints = np.array(list(map(ROOMS.index, kinds)))
        regions = data.table("cvdn_resources/house_region_to_panorama.json").get(building.scan, {})
        numbers = {name: n for n, names in enumerate(regions.values()) for name in names}
        self.regions: Ints = np.array(
            [numbers.get(v, -1 - n) for n, v in enumerate(building.names)]
        )
        """A viewpoint that the file lacks is a room of its own."""
