"""The simulated person, who knows where the target is and gives one bit a question."""

import math

import numpy as np

from scoa_ros.dialogue.questions import CONE, Question
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.pose import angle_of, length_of, wrap
from scoa_ros.mapping.routes import SET_OFF
from scoa_ros.sim.body import Vehicle
from scoa_ros.sim.episode import Episode

QUESTION_SECONDS = 5.0


def truth(episode: Episode, question: Question) -> bool:
    if not episode.goal.any() or question.kind == "floor":
        return False
    if question.kind == "room":
        return episode.nearest_instance(question.pose.point).room.named == question.about
    if question.kind == "here":
        rooms = episode.house.plan.rooms
        here = rooms[int(episode.house.plan.room_at(question.pose.point))]
        return any(thing.room is here for thing in episode.instances)
    if question.stop:
        return bool(episode.succeeds_at(question.stop.point)[0])
    return abs(wrap(set_off(episode, question.pose.point) - question.bearing)) <= CONE


def set_off(episode: Episode, point: np.ndarray) -> float:
    """The bearing on which the shortest way to the target leaves a point."""
    way = episode.way_from(point)
    along = length_of(np.diff(way, axis=0)).cumsum()
    return float(angle_of(way[max(1, int(np.searchsorted(along, SET_OFF, "right")))] - way[0]))


class SimulatedPerson:
    """They stay at the start. Beyond `earshot` of it they do not answer, and the robot's wait
    costs the same time."""

    def __init__(
        self, episode: Episode, body: Vehicle, *, wrong: float = 0.0, earshot: float = math.inf
    ) -> None:
        self._episode, self._body, self._wrong, self._earshot = episode, body, wrong, earshot
        self._rng = np.random.default_rng([episode.house.seed, 5])

    def ask(self, question: Question) -> Reply:
        self._body.seconds += QUESTION_SECONDS
        if self._episode.start.distance_to(self._body.pose.point) >= self._earshot:
            return Reply.NONE
        lies = self._rng.random() < self._wrong
        return Reply.YES if truth(self._episode, question) != lies else Reply.NO
