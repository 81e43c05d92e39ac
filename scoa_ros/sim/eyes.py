"""What the simulated robot sees in a turn: rendered pictures, put to the real detector."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from scoa_ros.files import write_atomically
from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import observe
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.turning import ALL_ROUND, Arc, turn_for
from scoa_ros.sim.body import Body
from scoa_ros.sim.house import House
from scoa_ros.sim.optics import USUAL, Optics
from scoa_ros.sim.renderer import Renderer


class RenderedEyes:
    def __init__(
        self, house: House, detector: Detector, optics: Optics = USUAL, kept: Path | None = None
    ) -> None:
        """In the folder `kept`, what was seen waits for any search that takes the same turn."""
        self._house, self._detector, self._optics, self._kept = house, detector, optics, kept

    def look(self, body: Body, labels: Sequence[str], arc: Arc = ALL_ROUND) -> Observation:
        stances = list(turning(body, self._optics, arc))
        if not self._kept:
            return self._see(body, labels, stances).placed(body.map_from_odom)
        key = recipe(), self._detector.models, self._house.seed, self._optics, labels, stances
        file = self._kept / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.json"
        if not file.exists():
            seen = self._see(body, labels, stances).to_json(with_picture=True)
            write_atomically(file, json.dumps(seen).encode())
        return Observation.from_json(json.loads(file.read_bytes())).placed(body.map_from_odom)

    def recall(self, seen: Observation, label: str) -> list[Sighting]:
        return self._detector.recall(seen, label)

    def _see(
        self, body: Body, labels: Sequence[str], stances: list[tuple[Pose, Pose]]
    ) -> Observation:
        frames = [photograph(self._renderer, *stance, self._optics) for stance in stances]
        return observe(self._detector, frames, labels, base=body.odometry, scan=body.scan())

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self._house)


def photograph(renderer: Renderer, pose: Pose, odometry: Pose, optics: Optics = USUAL) -> Frame:
    image = renderer.render(optics.camera, pose.matrix @ optics.base_from_optical)[0]
    return Frame(image, optics.camera, odometry.matrix @ optics.base_from_optical)


def turning(
    body: Body, optics: Optics = USUAL, arc: Arc = ALL_ROUND
) -> Iterator[tuple[Pose, Pose]]:
    """Turns the body, and gives its true pose and its odometry at each frame."""
    turn = turn_for(arc, optics.sweep)
    for angle in [turn.lead_in] + [turn.step] * (turn.frames - 1):
        if angle:
            body.turn(angle)
        yield body.pose, body.odometry


@cache
def recipe() -> str:
    """Of all the code that a sighting depends on, so that a change to it is never hidden."""
    package = Path(__file__).parents[1]
    files = [*package.glob("perception/*.py"), *package.glob("geometry/*.py")]
    files += [package / f"sim/{name}.py" for name in ("renderer", "decor", "furnishing", "eyes")]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()
