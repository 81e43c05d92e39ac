"""Narrowing down where a person is, by the yes/no questions that tell most."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import entr

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.replies import Reply
from scoa_ros.errors import CancelledError
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.clues import FACTS
from scoa_ros.guide.lexicon import ROOMS, term_for
from scoa_ros.guide.locator import Belief
from scoa_ros.perception.vocabulary import is_plural

MAX_FOLLOW_UPS = 6
SURE = 0.7
"""The chance of being within 3 m at which it stops asking."""
_LEAST_INFORMATION, _WRONG = 0.04, 0.04
"""Nats; and the share of replies that are taken to be wrong."""


@dataclass
class Fix:
    place: int
    confidence: float
    """That the person is within 3 m of it."""
    questions: list[dict[str, str]] = field(default_factory=list)


def wording(fact: str) -> str:
    article = "an" if fact[0] in "aeio" else "a"
    if fact in ROOMS:
        return f"Are you {'on' if fact in ('porch', 'balcony') else 'in'} {article} {fact}?"
    if is_plural(fact):
        return f"Are there {fact} near you?"
    return f"Is there {article} {fact} near you?"


def best_guess(atlas: Atlas, chances: Floats) -> Fix:
    """The place with most of the chances within reach; of those as good, the likeliest itself."""
    reached = atlas.within_reach @ chances
    place = int((reached + 0.3 * atlas.close_about @ chances + 0.1 * chances).argmax())
    return Fix(place, float(reached[place]))


def narrow(atlas: Atlas, belief: Belief, ask: Callable[[str], Reply]) -> Fix:
    """`ask` is given the room or thing to ask about."""
    joint, questions = belief.joint, list[dict[str, str]]()
    # The person's own words have been counted.
    left = np.array([fact != "other" and term_for(fact) not in belief.said for fact in FACTS])
    left[: len(ROOMS) - 1] = True
    while True:
        places = joint.sum(axis=1)
        fix = best_guess(atlas, places)
        yes = (
            np.hstack([joint / (places[:, None] + 1e-30), belief.near]) * (1 - 2 * _WRONG) + _WRONG
        )
        information = (_entropy(places @ yes) - places @ _entropy(yes)) * left
        number = int(information.argmax())
        enough = fix.confidence >= SURE or len(questions) >= MAX_FOLLOW_UPS
        if enough or information[number] < _LEAST_INFORMATION:
            return Fix(fix.place, fix.confidence, questions)
        left[number], reply = False, ask(FACTS[number])
        questions.append({"text": wording(FACTS[number]), "reply": reply.value})
        if reply is Reply.STOP:
            raise CancelledError("I was told to stop.")
        if reply is Reply.NONE:
            return Fix(fix.place, fix.confidence, questions)
        if reply is not Reply.UNSURE:
            in_room = np.where(np.arange(len(ROOMS)) == number, 1 - _WRONG, _WRONG)
            likelihood = in_room if number < len(ROOMS) else yes[:, number, None]
            joint = joint * (likelihood if reply is Reply.YES else 1 - likelihood)
            joint /= joint.sum()


def _entropy(chance: Floats) -> Floats:
    return np.asarray(entr(chance) + entr(1 - chance))
