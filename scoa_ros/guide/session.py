"""One conversation with a lost person, from their first words to their directions."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from scipy.sparse.csgraph import dijkstra

from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Person, Reply, meaning
from scoa_ros.errors import CancelledError
from scoa_ros.geometry.pose import Pose
from scoa_ros.guide.clues import Index
from scoa_ros.guide.directions import describe, spot
from scoa_ros.guide.followups import Fix, narrow, wording
from scoa_ros.guide.lexicon import ROOMS
from scoa_ros.guide.locator import Locator
from scoa_ros.guide.requests import MAX_LENGTH, Request
from scoa_ros.guide.routes import describable_route

ENOUGH = 0.5
"""The least chance of having placed the person within 3 m that it acts on."""
_TRIES = 3
_WHERE = "Where are you? Name two or three large things near you."
_WHERE_TO = "Where do you want to go?"


class Visitor(Person, Protocol):
    def hear_out(self, prompt: str) -> str:
        """Their words in reply to an open question; none, if they say nothing."""


class _ImpasseError(Exception):
    """The conversation cannot go on. The message is for the person."""


@dataclass
class Guidance:
    outcome: Literal["directed", "located", "arrived", "unsure", "cancelled", "failed"] = "unsure"
    reason: str = ""
    """All that the robot says at the end."""
    position: list[float] | None = None
    confidence: float = 0.0
    destination: str = ""
    route: list[list[float]] = field(default_factory=list)
    directions: list[str] = field(default_factory=list)
    questions: list[dict[str, str]] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


class Session:
    def __init__(self, index: Index, visitor: Visitor) -> None:
        self._index, self._atlas, self._visitor, self._locator = (
            index,
            index.atlas,
            visitor,
            Locator(),
        )
        self._guidance, self._request = Guidance(), Request("")
        self._replies: dict[str, Reply] = {}

    def guide(self, words: str) -> Guidance:
        """To "come to me", the outcome is `located`, and the rest is the robot's to do."""
        guidance = self._guidance
        try:
            fix = self._find_them(words)
            guidance.position, guidance.confidence = (
                self._point(fix.place),
                round(fix.confidence, 2),
            )
            where = spot(self._atlas, fix.place)
            guidance.reason = f"I think that you are {where}." if where else "I have placed you."
            if self._request.come:
                guidance.outcome = "located"
                return guidance
            route = describable_route(self._atlas, fix.place, self._goal(fix.place))
            guidance.route, guidance.directions = (
                list(map(self._point, route)),
                describe(self._atlas, route),
            )
            guidance.outcome, guidance.reason = (
                "directed",
                " ".join([guidance.reason, *guidance.directions]),
            )
        except _ImpasseError as impasse:
            guidance.reason = str(impasse)
        except CancelledError as cause:
            guidance.outcome, guidance.reason = "cancelled", str(cause)
        return guidance

    def _find_them(self, words: str) -> Fix:
        for tries_left in reversed(range(_TRIES)):
            if len(words) > MAX_LENGTH:
                problem, ask = "That is more than I can take in.", _WHERE
            else:
                old, new = self._request, Request.of(words)
                described = f"{old.description}. {new.description}"
                self._request = Request(
                    described, new.destination or old.destination, new.come or old.come
                )
                belief = self._locator.locate(self._index, described)
                if not set(belief.known) - {"room"}:
                    known = f"I know none of that here. I do know {self._listed(rooms=False)}."
                    problem, ask = known if belief.said else "", _WHERE
                elif (fix := narrow(self._atlas, belief, self._ask)).confidence >= ENOUGH:
                    return fix
                else:
                    problem, ask = "I cannot tell where you are.", "What else is near you?"
            if not (tries_left and (words := self._open(f"{problem} {ask}".strip()))):
                break
        problem = problem or "I cannot tell where you are."
        raise _ImpasseError(f"{problem} Ask me again, and name two or three large things near you.")

    def _goal(self, start: int) -> int:
        """The nearest place that fits about as well as any."""
        wanted = self._request.destination or self._wish(_WHERE_TO)
        metres = dijkstra(self._atlas.graph, indices=start)
        for tries_left in reversed(range(_TRIES)):
            self._guidance.destination, fit = wanted, self._index.destination(wanted)
            if fit.any():
                reach = np.where(fit >= 0.9 * fit.max(), metres, np.inf)
                if np.isinf(reach.min()):
                    raise _ImpasseError("I know of no way there from where you are.")
                return int(reach.argmin())
            problem = f"I do not know where that is. I know {self._listed(rooms=True)}."
            if not (wanted and tries_left and (wanted := self._wish(f"{problem} {_WHERE_TO}"))):
                break
        raise _ImpasseError(
            problem if self._guidance.destination else "Ask me again, and say where to."
        )

    def _wish(self, prompt: str) -> str:
        words = self._open(prompt)[:MAX_LENGTH]
        return Request.of(words).destination or words

    def _ask(self, fact: str) -> Reply:
        if fact not in self._replies:
            self._replies[fact] = self._visitor.ask(Question("room", wording(fact), Pose(0, 0, 0)))
            self._guidance.questions.append(
                {"text": wording(fact), "reply": self._replies[fact].value}
            )
        return self._replies[fact]

    def _open(self, prompt: str) -> str:
        words = self._visitor.hear_out(prompt).strip()
        self._guidance.questions.append({"text": prompt, "reply": words[:MAX_LENGTH]})
        if meaning(words) is Reply.STOP:
            raise CancelledError("I was told to stop.")
        return words

    def _listed(self, *, rooms: bool) -> str:
        atlas = self._atlas
        order = np.argsort(-np.bincount(atlas.seen.ravel(), atlas.weights.ravel() ** 3))
        names = sorted((atlas.lines[n] for n in order), key=lambda line: (line in ROOMS) != rooms)
        *others, last = [f"the {name}" for name in names[:5] if name] or ["no landmark yet"]
        return f"{', '.join(others)} and {last}" if others else last

    def _point(self, place: int) -> list[float]:
        return list(self._atlas.positions[place, :2].round(2).tolist())
