"""What a robot's nodes cost together: their start, their idling, and their memory in a search."""

import os
import tempfile
import time
from pathlib import Path

from scoa_ros.evaluation.bench.pipeline import HOUSES, Scene, peak_megabytes
from scoa_ros.geometry.pose import Pose
from scoa_ros.nodes.base import LATCHED, Json, ScoaNode, spin
from scoa_ros.nodes.console import ConsoleNode
from scoa_ros.nodes.sensors import Sensors
from scoa_ros.nodes.team import Team
from scoa_ros.nodes.waiting import poll
from scoa_ros.sim.optics import USUAL

_NODES = "panorama", "policy", "speech", "guard"
_IDLE_SECONDS, _RATE = 15, 30


class _Idler(ScoaNode):
    """A robot that stands still, with its camera, odometry and transforms at `_RATE`."""

    def __init__(self, team: Team, scene: Scene, began: float) -> None:
        super().__init__("scoa_bench")
        self._team, self._scene, self._began, self._sensors = team, scene, began, Sensors(self)
        self._ticks, self._heard = 0, dict[str, Json]()
        self.figures: dict[str, float] = {}
        self.on_json("scoa/status", lambda status: self._heard.update(status=status), LATCHED)
        self.on_json("scoa/camera", lambda camera: self._heard.update(camera=camera))
        self.every(1 / _RATE, self._tick)
        self.every(0.5, team.check)
        self.in_background(self._measure)

    def _tick(self) -> None:
        scene, sensors, self._ticks = self._scene, self._sensors, self._ticks + 1
        sensors.place(time.monotonic(), Pose(0, 0, 0), scene.base)
        sensors.picture(scene.frames[-1], USUAL.base_from_optical)
        if self._ticks % 3 == 0:
            sensors.scan(scene.scan)
        if self._ticks % _RATE == 1:
            sensors.grid("global_costmap/costmap", scene.costmap)

    def _measure(self) -> None:
        def ready() -> bool:
            seeing = self._heard.get("camera") == {"problem": ""}
            return bool(seeing and "status" in self._heard and self.count_publishers("scoa/spoken"))

        poll(ready, 300)
        self.figures["ready_s"] = time.monotonic() - self._began
        time.sleep(3)
        before = self._cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        self.figures["idle_share_of_a_core"] = (self._cpu_seconds() - before) / _IDLE_SECONDS
        self.stopping.set()

    def _cpu_seconds(self) -> float:
        stats = (
            Path(f"/proc/{node.pid}/stat").read_text() for node in self._team.processes.values()
        )
        ticks = sum(int(n) for stat in stats for n in stat.rpartition(")")[2].split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


def bench_nodes(scene: Scene, given: Json) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as out, Team() as team:
        settings = {"out": out, "speak": False, "stale_after": 10.0, "house": HOUSES[0], **given}
        began = time.monotonic()
        for name in _NODES:
            team.start(name, settings)
        figures = spin(lambda: _Idler(team, scene, began), team.ros_arguments).figures
        team.start("simulator", settings | {"hidden": scene.target})
        spin(lambda: ConsoleNode(scene.target, keyboard=False, start_up=60), team.ros_arguments)
        peaks = {f"{name}_node_mb": peak_megabytes(team.processes[name].pid) for name in _NODES}
    return figures | peaks | {"nodes_mb": sum(peaks.values())}
