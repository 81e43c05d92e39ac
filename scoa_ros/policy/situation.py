"""The policy's inputs, as arrays made from memory. None of them holds ground truth."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.evidence import Answer, chance_of_yes, evidence
from scoa_ros.dialogue.questions import Question
from scoa_ros.geometry.pose import length_of, wrap
from scoa_ros.mapping.chart import SIGHT, Chart
from scoa_ros.mapping.leads import Lead
from scoa_ros.mapping.memory import Memory, Places
from scoa_ros.perception.panorama import nearest_view

PLACE_FEATURES, LEAD_FEATURES, TALK_FEATURES = 17, 15, 4


@dataclass(frozen=True)
class Situation:
    """With N places, W words in memory and Q questions that could be asked."""

    target: Floats
    """The target's text embedding."""
    words: Floats
    """W text embeddings: the target's, then those of the landmarks in memory."""
    views: Floats
    """36 x W: how surely each view shows each word."""
    view_mask: Floats
    places: Floats
    """N x PLACE_FEATURES"""
    points: Floats
    """N x 2, in the map."""
    metres: Floats
    """The length of the route to each place."""
    set_offs: Floats
    """The heading on which that route sets off."""
    nearby: Floats
    """N x W: how close each word's landmarks are to each place."""
    evidence: Floats
    """The log likelihood of the answers so far, for each place."""
    yes: Floats
    """Q x N, from `chance_of_yes`."""
    question_headings: Floats
    talk: Floats
    """How the dialogue has gone."""


def situation(
    memory: Memory,
    chart: Chart,
    places: Places,
    *,
    chances: dict[Lead, float],
    questions: list[Question],
    answers: list[Answer],
) -> Situation:
    here = memory.observations[-1]
    routes, nodes = chart.routes_from(here.pose.point), places.nodes
    points, metres, set_offs = chart.points[nodes], routes.lengths[nodes], routes.set_off(nodes)
    headings = wrap(set_offs - here.pose.yaw)

    labels = list(dict.fromkeys([memory.target, *memory.words]))
    views, nearby = np.zeros((36, len(labels))), np.zeros((len(nodes), len(labels)))
    for seen in here.sightings:
        slot = nearest_view(seen.heading, seen.elevation), labels.index(seen.label)
        views[slot] = max(views[slot], seen.score)
    for mark in memory.landmarks:
        same_room = 0.25 + 0.75 * mark.sight.reaches(points, slack=0.3)
        closeness = mark.score * same_room * np.exp(-length_of(points - mark.point) / 3)
        column = nearby[:, labels.index(mark.label)]
        np.maximum(column, closeness, out=column)
    for lead, chance in chances.items():
        nearby[:, 0] += chance**0.5 * np.exp(-length_of(points - lead.point) / 2)

    stood = np.array([observation.pose.point for observation in memory.observations])
    from_panoramas = length_of(points[:, None] - stood)
    neighbours = np.exp(-((length_of(points[:, None] - points) / 2) ** 2))
    features = [
        np.log1p(metres) - 1.5,
        np.log1p(np.maximum(metres - from_panoramas[:, -1], 0)),
        places.seen_from / 5 - 1,
        places.seen_from >= SIGHT,
        np.log1p(from_panoramas.min(axis=1)) - 1,
        np.log1p(np.exp(-from_panoramas / 3).sum(axis=1)),
        np.minimum(chart.clearance[nodes], 1),
        places.areas,
        np.sqrt(places.frontiers),
        np.log1p(neighbours @ places.areas),
        np.log1p(neighbours @ places.frontiers),
        np.log(neighbours.sum(axis=1)),
        nearby[:, 0],
        chart.unknown_shares(nodes, 1.2) * 2,
        chart.unknown_shares(nodes, 3.0) * 2,
    ]
    leans = np.array([answer.lean for answer in answers])
    asked_here = [answer.lean for answer in answers if answer.question.pose == here.pose]
    talk = [
        len(asked_here),
        max(asked_here, default=0) > 0,
        len(leans) / 4,
        sum(leans[-4:] < 0) / 2,
    ]
    return Situation(
        target=memory.words[memory.target],
        words=np.array([memory.words[label] for label in labels]),
        views=views,
        view_mask=here.view_mask,
        places=np.column_stack(features),
        points=points,
        metres=metres,
        set_offs=headings,
        nearby=nearby,
        evidence=evidence(answers, chart, nodes),
        yes=chance_of_yes(np.array([question.bearing for question in questions]), set_offs),
        question_headings=np.array([question.heading for question in questions]),
        talk=np.array(talk, float),
    )


def lead_features(lead: Lead, memory: Memory, *, stop: Floats) -> Floats:
    odds = logit(np.clip([ray.sighting.score for ray in lead.rays], 1e-3, 1 - 1e-3)) / 3
    ranges = [length_of(lead.point - ray.origin) for ray in lead.rays]
    saw_it = {id(ray.observation) for ray in lead.rays}
    misses = [
        sight.pose.distance_to(lead.point)
        for observation, sight in zip(memory.observations, memory.sights, strict=True)
        if id(observation) not in saw_it and sight.reaches(lead.point, slack=0.6)
    ]
    best = lead.best.sighting
    beyond_scan = 0 if best.range is None else lead.range - best.range
    return np.array(
        [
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
            min(float(length_of(stop - lead.point)), 3) - 1,
            min(lead.visits, 2),
        ]
    )
