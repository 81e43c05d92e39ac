"""A simulated robot's round of a generated house, which leaves it with a house memory."""

import sys
from pathlib import Path

from scoa_ros.files import cached
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.memory import Memory
from scoa_ros.perception.detector import Detector
from scoa_ros.search.houses import FORMAT, HouseMemory
from scoa_ros.search.limits import DEFAULT_RADIUS
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.eyes import RenderedEyes, recipe
from scoa_ros.sim.robot import SimulatedRobot

_MOST_STOPS = 60


def toured(seed: int, models: Path | None) -> HouseMemory:
    def tour(folder: Path) -> None:
        print(f"The robot is looking round house {seed}, once.", file=sys.stderr)
        episode, memory = Episode.generate(seed), Memory("")
        body, eyes = episode.body(), RenderedEyes(episode.house, Detector(models))
        (robot := SimulatedRobot(body, eyes)).begin()
        for _ in range(_MOST_STOPS):
            chart = Chart(body.costmap(), episode.start.point, DEFAULT_RADIUS)
            memory.add(seen := eyes.look(body, []), chart)
            if not (places := memory.places(chart)).due.any():
                break
            goal = chart.goal_at(places.nodes[0], seen.pose)
            memory.tried.append(goal.point)
            robot.go(goal)
        HouseMemory(folder).add(memory.observations, body.costmap())

    return HouseMemory(cached(f"tour-{seed}-{FORMAT[-1]}-{recipe()[:8]}", tour))
