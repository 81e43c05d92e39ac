"""What the simulated robot sees in a turn: rendered pictures, put to the real detector."""

import math
from collections.abc import Sequence

from scoa_ros.geometry.camera import Frame
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import observe
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.stitching import turn_steps
from scoa_ros.sim.body import BASE_FROM_OPTICAL, CAMERA, Body
from scoa_ros.sim.house import House
from scoa_ros.sim.renderer import Renderer


class RenderedEyes:
    def __init__(self, house: House, detector: Detector) -> None:
        self._renderer, self._detector = Renderer(house), detector

    def __call__(self, body: Body, labels: Sequence[str]) -> Observation:
        frames = turn(body, self._renderer)
        seen = observe(self._detector, frames, labels, base=body.odometry, scan=body.scan())
        return seen.placed(body.map_from_odom)


def photograph(body: Body, renderer: Renderer) -> Frame:
    image = renderer.render(CAMERA, body.pose.matrix @ BASE_FROM_OPTICAL)[0]
    return Frame(image, CAMERA, body.odometry.matrix @ BASE_FROM_OPTICAL)


def turn(body: Body, renderer: Renderer) -> list[Frame]:
    frames = [photograph(body, renderer)]
    steps = turn_steps(frames[0].sweep)
    for _ in range(steps - 1):
        body.turn(math.tau / steps)
        frames.append(photograph(body, renderer))
    return frames
