"""A simulated search, through the very nodes that a robot runs."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scoa_ros.evaluation.recordings import add_rewards
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import LATCHED, Json, spin
from scoa_ros.nodes.console import ConsoleNode
from scoa_ros.nodes.team import Team
from scoa_ros.report import folder
from scoa_ros.sim.episode import Episode

_REPLY_TIMEOUTS = {"simulated": 20.0, "keyboard": 60.0, "voice": 10.0, "none": 0.5}


class _Audience(ConsoleNode):
    """Follows the search, watches over the team, and hears the simulator's verdict."""

    def __init__(self, team: Team, target: str, person: str) -> None:
        self.truth: Json = {"success": False, "collisions": 0}
        self._team, self._warned = team, 0
        super().__init__(target, keyboard=person == "keyboard", start_up=600)
        self.on_json("scoa/truth", self.truth.update, LATCHED)
        self.every(0.2, self._watch)

    def ready(self) -> bool:
        topics = "scoa/spoken", "scoa/truth", "scoa/recording"
        return super().ready() and all(self.count_publishers(topic) for topic in topics)

    def _watch(self) -> None:
        self._team.check()
        warnings = self._team.log("speech")
        if news := warnings[self._warned :].strip():
            print(news, file=sys.stderr)
        self._warned = len(warnings)


def demo(
    simulator: str, task: Episode | str, person: str, out: Path, given: Mapping[str, Any]
) -> Json:
    """The run record. `task` is an episode, which is scored, or else just a target. `given` are
    parameters for the nodes."""
    settings = {
        "reply_timeout": _REPLY_TIMEOUTS[person],
        "stale_after": 10.0,
        "record": True,
        "memory": "none",
        "earshot": 6.0 if person == "voice" else 1000.0,
        **given,
    }
    settings |= {"out": str(out), "nav2": False}
    settings |= {"person": person == "simulated", "listen": person == "voice"}
    with Team() as team:
        for name in [simulator, *parameters.ON_A_ROBOT]:
            team.start(name, settings)
        target = task if isinstance(task, str) else task.target
        audience = spin(lambda: _Audience(team, target, person), team.ros_arguments)
    record = audience.record()
    if audience.status["report"]:
        record = folder.read(out)
    record["collisions"] = audience.truth["collisions"]
    if isinstance(task, Episode):
        record["success"] = record["outcome"] == "found" and audience.truth["success"]
        record["targets"] = [[round(edge, 3) for edge in t.footprint] for t in task.instances]
        if task.goal.any():
            add_rewards(record, task.distance_left)
    if audience.status["report"]:
        folder.rewrite(record, out)
    return record
