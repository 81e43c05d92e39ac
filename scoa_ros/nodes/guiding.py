"""The guide on a running robot: directions from its house memory, or a drive to the person."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.guide.clues import Index
from scoa_ros.guide.homes import Home
from scoa_ros.guide.meanings import Meanings
from scoa_ros.guide.session import Guidance, Session
from scoa_ros.nodes import parameters
from scoa_ros.nodes.person import TopicPerson
from scoa_ros.nodes.robot import Nav2Robot
from scoa_ros.report import route
from scoa_ros.search.houses import HouseMemory
from scoa_ros.search.loop import ARRIVED


class Guide:
    def __init__(
        self,
        settings: parameters.Policy,
        robot: Nav2Robot,
        person: TopicPerson,
        tell: Callable[[str], None],
    ) -> None:
        self._settings, self._robot, self._person, self._tell = settings, robot, person, tell

    def serve(self, words: str, houses: Path | None, out: Path) -> dict[str, Any]:
        """Gives the record."""
        guidance = Guidance()
        try:
            if not houses:
                raise ScoaError(
                    "I keep no house memory to guide by. Start me without memory:=none."
                )
            memory = HouseMemory.of(self._robot.awaited_costmap(), houses, self._tell)
            home = Home(memory, self._robot.recall)
            guidance = Session(Index(home.atlas, self._meanings), self._person).guide(words)
            if guidance.outcome == "located":
                self._come(guidance, home)
            return route.write(guidance, home, out)
        except (CancelledError, ScoaError) as cause:
            guidance.outcome = "failed" if isinstance(cause, ScoaError) else "cancelled"
            return guidance.to_json() | {"reason": str(cause)}

    @cached_property
    def _meanings(self) -> Meanings:
        return Meanings(Path(self._settings.models) if self._settings.models else None)

    def _come(self, guidance: Guidance, home: Home) -> None:
        robot, chart = self._robot, home.chart
        robot.begin()
        robot.keep_from_stairs_in(list(home.memory.panoramas.values()))
        here, node = robot.trail()[-1], int(chart.roadmap.nearest(np.array(guidance.position)))
        routes = chart.routes_from(here.point)
        if np.isinf(routes.lengths[node]):
            raise ScoaError(f"{guidance.reason} I know no way there that is clear of stairs.")
        if here.distance_to(chart.points[node]) > self._settings.radius:
            raise ScoaError(f"{guidance.reason} That is beyond my radius.")
        self._tell(f"{guidance.reason} I am coming.")
        guidance.route, goal = routes.path(node)[::3].round(2).tolist(), chart.goal_at(node, here)
        if not (robot.go(goal) and robot.trail()[-1].distance_to(goal.point) < ARRIVED):
            raise ScoaError("I could not get to you. Check that my way is clear.")
        guidance.outcome, guidance.reason = "arrived", "Here I am."
