"""Where the target may be in a house: unvisited places and leads, described for the policy."""

import math
from itertools import compress

import numpy as np
from scipy.spatial import KDTree
from scipy.special import logit

from scoa_ros.arrays import Floats, Ints, Mask
from scoa_ros.dialogue.evidence import TRUST, chance_of_yes, set_offs, true_yes, weighed
from scoa_ros.dialogue.history import History
from scoa_ros.dialogue.questions import Question
from scoa_ros.geometry.pose import length_of, wrap
from scoa_ros.mapping.approach import stopping_node
from scoa_ros.mapping.chart import SIGHT, Chart
from scoa_ros.mapping.leads import Lead
from scoa_ros.mapping.memory import Memory
from scoa_ros.perception.panorama import nearest_view
from scoa_ros.perception.shapes import WORD_SIZE
from scoa_ros.policy.situation import DUE, GRAPH_FEATURES, LEAD_FEATURES, Scene, Situation

_MAX_LEADS, _MAX_SPOTS = 10, 40


class Prospects:
    """From the latest panorama. Leads come first, each at the place to stop beside it. Last come
    the spots where the robot has stood, since it may have missed the target there."""

    def __init__(self, memory: Memory, chart: Chart) -> None:
        self._memory, self._chart, self._pose = memory, chart, memory.observations[-1].pose
        self.places = memory.places(chart)
        # Each lead costs a route search, so a long run weighs only its strongest.
        leads = (lead for lead in memory.leads if not (lead.unreachable or lead.gone))
        self.leads = sorted(leads, key=_weakness)[:_MAX_LEADS]
        stops = [stopping_node(chart, lead, self._pose.point) for lead in self.leads]
        spots, self._again = _spots(memory, chart)
        self.nodes = np.array([*stops, *self.places.nodes, *spots], int)
        self._things = chart.points[self.nodes]
        self._things[: len(stops)] = np.reshape([lead.point for lead in self.leads], (-1, 2))
        self._scene = self._describe()

    def is_due(self, number: int) -> bool:
        return bool(self._scene.places[number, DUE])

    def situation(self, history: History, questions: list[Question]) -> Situation:
        where, scene = (self._chart, self.nodes, self._things), self._scene
        evidence = np.zeros(len(self.nodes))
        for answer in history.answers + history.guesses:
            if answer.question.kind != "room":
                evidence += weighed(true_yes(answer.question, *where), answer.lean)
        told, is_open = scene.leads.copy(), scene.open.copy()
        # Only a person's word is a reason to look again from the same spot.
        is_open[len(is_open) - len(self._again) :] &= bool(history.answers)
        for row, lead in enumerate(self.leads):
            told[row, -1] = sum(TRUST if yes else -TRUST for yes in lead.verdicts)
            is_open[row] = not lead.visits
        yes = chance_of_yes(np.array([q.heading for q in questions]), scene.set_offs)
        for row, question in enumerate(questions):
            if not question.points:
                yes[row] = question.kind != "room" and true_yes(question, *where)
        return Situation.of(
            Scene(**vars(scene) | {"leads": told, "open": is_open}),
            evidence=evidence + told[:, -1],
            room_evidence=history.on_rooms(),
            talk=history.talk(),
            questions=questions,
            yes=yes,
        )

    def _describe(self) -> Scene:
        memory, chart, nodes, here = self._memory, self._chart, self.nodes, self._pose.point
        points, metres = chart.points[nodes], chart.routes_from(here).lengths[nodes]
        labels = list(dict.fromkeys([memory.target, *memory.words]))
        views, nearby = np.zeros((36, len(labels))), np.zeros((len(nodes), len(labels)))
        for seen in memory.observations[-1].sightings:
            slot = nearest_view(seen.heading, seen.elevation), labels.index(seen.label)
            views[slot] = max(views[slot], seen.score)
        marks = np.reshape([mark.point for mark in memory.landmarks], (-1, 2))
        for mark in compress(memory.landmarks, KDTree(self._things).query(marks)[0] < SIGHT):
            same_room = 0.25 + 0.75 * mark.sight.reaches(points, slack=0.3)
            closeness = mark.score * same_room * np.exp(-length_of(self._things - mark.point) / 3)
            column = nearby[:, labels.index(mark.label)]
            np.maximum(column, closeness, out=column)
        leads = np.zeros((len(nodes), LEAD_FEATURES))
        for row, lead in enumerate(self.leads):
            nearby[:, 0] += lead.best.sighting.score * np.exp(-length_of(points - lead.point) / 2)
            leads[row, :-1] = self._of_lead(lead, stop=points[row])
        features = self._of_places(metres, nearby[:, 0])
        return Scene(
            target=memory.words[memory.target],
            words=np.reshape([memory.words[label] for label in labels[1:]], (-1, WORD_SIZE)),
            views=views,
            view_mask=memory.observations[-1].view_mask,
            places=np.column_stack([features, np.zeros((len(nodes), GRAPH_FEATURES))]),
            leads=leads,
            open=np.append(np.ones(len(nodes) - len(self._again), bool), self._again),
            points=points,
            apart=chart.apart(nodes, reached_from=here),
            metres=metres,
            set_offs=wrap(set_offs(chart, here, nodes, self._things) - self._pose.yaw),
            nearby=nearby,
        )

    def _of_places(self, metres: Floats, by_leads: Floats) -> Floats:
        chart, nodes, points = self._chart, self.nodes, self._chart.points[self.nodes]
        areas, frontiers, due = (
            np.pad(np.asarray(part, float), (len(self.leads), len(self._again)))
            for part in (self.places.areas, self.places.frontiers, self.places.due)
        )
        stood = np.array([observation.pose.point for observation in self._memory.observations])
        from_panoramas = length_of(points[:, None] - stood)
        neighbours = np.exp(-((length_of(points[:, None] - points) / 2) ** 2))
        seen_from = self._memory.seen_from(points)
        return np.column_stack(
            [
                np.log1p(metres) - 1.5,
                np.log1p(np.maximum(metres - from_panoramas[:, -1], 0)),
                seen_from / 5 - 1,
                seen_from >= SIGHT,
                np.log1p(from_panoramas.min(axis=1)) - 1,
                np.log1p(np.exp(-from_panoramas / 3).sum(axis=1)),
                np.minimum(chart.clearance[nodes], 1),
                areas,
                np.sqrt(frontiers),
                np.log1p(neighbours @ areas),
                np.log1p(neighbours @ frontiers),
                np.log(neighbours.sum(axis=1)),
                by_leads,
                chart.unknown_shares(nodes, 1.2) * 2,
                chart.unknown_shares(nodes, 3.0) * 2,
                due,
                np.minimum(from_panoramas[:, 0], 8) / 4 - 1,
            ]
        )

    def _of_lead(self, lead: Lead, *, stop: Floats) -> list[float]:
        memory, odds = self._memory, _odds(lead)
        ranges = [math.dist(lead.point, ray.origin) for ray in lead.rays]
        saw_it = {id(ray.observation) for ray in lead.rays}
        misses = [
            sight.pose.distance_to(lead.point)
            for observation, sight in zip(memory.observations, memory.sights, strict=True)
            if id(observation) not in saw_it and sight.reaches(lead.point, slack=0.6)
        ]
        best = lead.best.sighting
        beyond_scan = 0 if best.range is None else lead.range - best.range
        rivals = [_odds(other).max() for other in self.leads if other is not lead]
        return [
            odds.max(),
            odds.mean(),
            odds[np.argmin(ranges)],
            math.log(len(odds)),
            math.log(min(ranges) + 0.1),
            math.log(lead.range),
            math.log(max(best.width * best.height, 1e-4)) / 4 + 1,
            math.log(max(best.width, 0.01) * lead.range),
            min(sum(math.exp(-metres / 3) for metres in misses), 2),
            min(sum(1.2 < metres < 3 for metres in misses), 2),
            lead.doubt,
            np.clip(beyond_scan, -2, 0),
            np.clip(beyond_scan, 0, 2),
            min(math.dist(stop, lead.point), 3) - 1,
            min(lead.visits, 2),
            1,
            np.sort([-1, *odds])[-2],
            min(np.maximum(odds, 0).sum(), 6) / 2,
            max(rivals, default=-1),
            math.log1p(self.places.areas.sum() + 5 * self.places.frontiers.sum()) / 2 - 1,
            math.log(min(len(memory.observations), 60)) / 2 - 1,
        ]


def _spots(memory: Memory, chart: Chart) -> tuple[Ints, Mask]:
    """Their nodes, a metre apart; and whether each may be gone to once more."""
    stood, kept = np.array(memory.stood[: -_MAX_SPOTS - 1 : -1]), list[int]()
    near = length_of(stood[:, None] - stood) < 1
    for number in range(len(stood)):
        kept += [number] * (not near[number, kept].any())
    nodes, tried = chart.roadmap.nearest(stood[kept]), np.reshape(memory.tried, (-1, 2))
    again = (length_of(stood[kept, None] - tried) < 0.3).sum(axis=1) < 2
    reached = np.isfinite(chart.routes_from(stood[0]).lengths[nodes])
    return nodes[reached], (again & ~near[0, kept])[reached]


def _odds(lead: Lead) -> Floats:
    return np.asarray(logit(np.clip([ray.sighting.score for ray in lead.rays], 1e-3, 0.9995)) / 3)


def _weakness(lead: Lead) -> float:
    return float(lead.visits / 3 - _odds(lead).max())
