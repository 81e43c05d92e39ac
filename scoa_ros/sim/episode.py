"""One search to be scored: a house, a target and a start, and the truth about them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scoa_ros.arrays import Floats, Mask
from scoa_ros.geometry.pose import Pose, length_of
from scoa_ros.mapping.routes import Routes, clearance
from scoa_ros.perception.vocabulary import singular
from scoa_ros.sim.body import Body
from scoa_ros.sim.catalogue import kinds, targets
from scoa_ros.sim.furnishing import Thing
from scoa_ros.sim.house import RESOLUTION, House

TIME_LIMIT = 900.0
SUCCESS_DISTANCE = 1.5
START_DISTANCE = 5.0


@dataclass(frozen=True)
class Episode:
    house: House
    target: str
    start: Pose

    @classmethod
    def scored(cls, seed: int) -> "Episode":
        """In every tenth seed the house holds no such thing."""
        return cls.generate(seed, absent=seed % 10 == 9)

    @classmethod
    def generate(cls, seed: int, target: str = "", *, absent: bool = False) -> "Episode":
        """With no `target`, one that can be reached and leaves room for a start far from it."""
        house, rng = House.generate(seed), np.random.default_rng([seed, 2])
        held = {thing.label for thing in house.things}
        choices = [label for label in targets() if (label in held) != absent]
        return cls.for_one_of([target] if target else choices, house, rng)

    @classmethod
    def for_one_of(cls, choices: list[str], house: House, rng: np.random.Generator) -> "Episode":
        roomy = clearance(~house.passable.cells, RESOLUTION)[house.roadmap.cells] > 0.15
        points = rng.permutation(house.roadmap.points[roomy])[:300]
        for label in rng.permutation(choices).tolist():
            trial = cls(house, label, Pose.at(points[0]))
            gaps = trial._gaps(points).min(axis=0, initial=np.inf)
            hidden = ~trial._sees(points, within=np.inf)
            fair = hidden & (gaps >= START_DISTANCE)
            if fair.any() and (trial.goal.any() or not trial.instances):
                break
        # A target that the user chose may stand in every room: then start as far off as can be.
        best = fair.argmax() if fair.any() else (gaps + START_DISTANCE * hidden).argmax()
        return cls(house, label, Pose.at(points[best], rng.uniform(-np.pi, np.pi)))

    def body(self) -> Body:
        return Body(self.house, self.start, np.random.default_rng([self.house.seed, 3]))

    @cached_property
    def instances(self) -> list[Thing]:
        """Of the longest kind that ends the target's name: "red mug" means any mug, but "office
        chair" not any chair."""
        fitting = [kind for kind in kinds() if f" {singular(self.target)}".endswith(f" {kind}")]
        meant = max(fitting, key=len, default=None)
        return [thing for thing in self.house.things if thing.label == meant]

    def succeeds_at(self, points: Floats) -> Mask:
        """Within 1.5 m of an instance's footprint, and in sight of it."""
        return self._sees(np.reshape(points, (-1, 2)), within=SUCCESS_DISTANCE)

    @cached_property
    def goal(self) -> Mask:
        """The nodes of the house's roadmap at which a search succeeds."""
        return self.succeeds_at(self.house.roadmap.points)

    @cached_property
    def routes_to_goal(self) -> Routes:
        return self.house.roadmap.routes_from(self.house.roadmap.points[self.goal])

    def distance_left(self, points: Floats) -> Floats:
        return self.routes_to_goal.lengths[self.house.roadmap.nearest(points)]

    def nearest_instance(self, point: Floats) -> Thing:
        node = self.routes_to_goal.nodes(int(self.house.roadmap.nearest(point)))[0]
        end = self.house.roadmap.points[node]
        seen = [
            self.house.in_sight(t.footprint.nearest(end), seen_from=end) for t in self.instances
        ]
        return self.instances[(self._gaps(end[None])[:, 0] - 100 * np.array(seen)).argmin()]

    def way_from(self, point: Floats) -> Floats:
        """The shortest way to a place that succeeds, and on to the instance itself."""
        path = self.routes_to_goal.path(int(self.house.roadmap.nearest(point)))[::-1]
        thing = self.nearest_instance(point)
        return np.vstack([path, np.linspace(path[-1], thing.footprint.centre, 15)])

    def _gaps(self, points: Floats) -> Floats:
        """Instances x points."""
        gaps = [length_of(thing.footprint.nearest(points) - points) for thing in self.instances]
        return np.reshape(gaps, (-1, len(points)))

    def _sees(self, points: Floats, *, within: float) -> Mask:
        sees = np.zeros(len(points), bool)
        for thing, gaps in zip(self.instances, self._gaps(points), strict=True):
            near = points[gaps <= within]
            sees[gaps <= within] |= self.house.in_sight(
                thing.footprint.nearest(near), seen_from=near
            )
        return sees
