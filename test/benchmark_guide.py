"""How the guide does in generated houses that the robot has looked round.

python test/benchmark_guide.py [FIRST_SEED [HOUSES]]
"""

import re
import sys

import numpy as np

from scoa_ros.evaluation.intervals import summarised
from scoa_ros.guide.clues import Index
from scoa_ros.guide.homes import Home
from scoa_ros.guide.lexicon import STEERED_BY
from scoa_ros.guide.meanings import Meanings
from scoa_ros.guide.session import Session
from scoa_ros.perception.detector import Detector
from scoa_ros.sim.house import House
from scoa_ros.sim.lost import LostPerson
from scoa_ros.sim.tour import toured

first, count = map(int, [*sys.argv[1:], *("1000000", "10")[len(sys.argv) - 1 :]])
names = "placed", "within 3 m", "questions", "directed", "right room", "landmark is there"
columns, meanings, detector = {name: [] for name in names}, Meanings(), Detector()
for seed in range(first, first + count):
    house, index = (
        House.generate(seed),
        Index(Home(toured(seed, None), detector.recall).atlas, meanings),
    )
    for number in range(20):
        person = LostPerson(house, np.random.default_rng([seed, number]))
        guidance = Session(index, person).guide(person.request())
        columns["placed"].append(bool(guidance.position))
        columns["questions"].append(len(guidance.questions))
        if guidance.position:
            way = house.roadmap.routes_from(person.point).lengths
            columns["within 3 m"].append(way[house.roadmap.nearest(guidance.position)] < 3)
            columns["directed"].append(bool(guidance.route))
        if route := np.array(guidance.route).tolist():
            room = house.plan.rooms[int(house.plan.room_at(np.array(route[-1])))]
            columns["right room"].append(room.named == person.destination)
            close = [
                thing.label
                for thing in house.things
                if np.hypot(*(thing.footprint.centre - route).T).min() < 6
            ]
            said = re.findall(f"the ({'|'.join(STEERED_BY)})\\b", " ".join(guidance.directions))
            columns["landmark is there"] += [any(t.endswith(s) for t in close) for s in said]
summary = summarised(columns)
for name, mean in summary["metrics"].items():
    print(f"{name}: {mean} {summary['intervals'].get(name)} of {len(columns[name])}")
