"""The policy's inputs, as arrays. None of them holds ground truth."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from scoa_ros.arrays import Floats, Mask
from scoa_ros.dialogue.questions import ROOMS, Kind, Question

FLOOR_FEATURES, GRAPH_FEATURES, LEAD_FEATURES = 19, 26, 22
"""A place on a costmap has the first sort, a viewpoint of a graph the second, and a lead the
first and third. The rest are zeros. The last of a lead's is what a person has said of it."""
DUE, IS_LEAD = 17, 15
"""The features that mark a place which must be visited for the house to be searched, and a lead."""
KINDS = get_args(Kind)


@dataclass(frozen=True)
class Scene:
    """N places where the target may be, and the W landmarks' words that are known."""

    target: Floats
    """The target's text embedding."""
    words: Floats
    views: Floats
    """36 x (1 + W): how surely each view shows the target and each word."""
    view_mask: Floats
    places: Floats
    """N x (FLOOR_FEATURES + GRAPH_FEATURES)"""
    leads: Floats
    """N x LEAD_FEATURES"""
    open: Mask
    """Which may be gone to."""
    points: Floats
    """N x 2, in the map."""
    apart: Floats
    """N x N metres."""
    metres: Floats
    """The length of the route to each place."""
    set_offs: Floats
    """The heading on which that route sets off."""
    nearby: Floats
    """N x (1 + W): how close the target's leads and each word's landmarks are to each place."""


@dataclass(frozen=True)
class Situation(Scene):
    """With the dialogue so far, and Q questions that could be asked."""

    evidence: Floats
    """The log likelihood of the answers so far, for each place."""
    room_evidence: Floats
    """And for each kind of room."""
    talk: Floats
    yes: Floats
    """Q x N: the chance of a true yes, were the target there. Zero for a question about a room."""
    question_rooms: Floats
    question_kinds: Floats
    question_headings: Floats

    @classmethod
    def of(
        cls,
        scene: Scene,
        *,
        evidence: Floats,
        room_evidence: Floats,
        talk: Floats,
        questions: list[Question],
        yes: Floats,
    ) -> "Situation":
        rooms = [[question.about == room for room in ROOMS] for question in questions]
        return cls(
            **vars(scene),
            evidence=evidence - evidence.max(),
            room_evidence=room_evidence,
            talk=talk,
            yes=np.reshape(yes, (len(questions), len(evidence))),
            question_rooms=np.reshape(rooms, (-1, len(ROOMS))),
            question_kinds=np.eye(len(KINDS))[[KINDS.index(q.kind) for q in questions]],
            question_headings=np.array([question.heading for question in questions]),
        )
