"""What has been asked in one search, what came of it, and whether anyone is there."""

import math

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.evidence import TRUST, Answer
from scoa_ros.dialogue.questions import ROOMS, Question
from scoa_ros.dialogue.replies import Reply

MAX_QUESTIONS, MAX_QUESTIONS_HERE = 12, 3
"""Besides confirmations: in one search, and from one spot."""
SILENCES, SPOTS_UNTIL_RETRY = 2, 10
"""After this many questions in a row get no reply, it keeps to self-QA for so many spots."""
TALK_FEATURES = 4


class History:
    def __init__(self) -> None:
        self.answers: list[Answer] = []
        """The person's."""
        self.guesses: list[Answer] = []
        """Self-QA's. They hold for this spot only: from the next there is more to go on."""
        self._asked: dict[bool, list[Question]] = {True: [], False: []}
        self._here: list[Reply] = []
        self._spots = self._silences = self._quiet_until = 0
        self._from_start, self._heard_within, self._earshot = 0.0, -math.inf, math.inf

    def move(self, from_start: float, earshot: float = math.inf) -> None:
        """The robot is at a new spot, this many metres from where it was sent off."""
        self._spots, self._from_start, self._earshot = self._spots + 1, from_start, earshot
        self.guesses, self._here = [], []

    @property
    def has_listener(self) -> bool:
        """One who fell silent as the robot drove off may hear it again where they did before."""
        back = self._silences and self._from_start <= self._heard_within
        return self._spots >= self._quiet_until or bool(back)

    @property
    def is_spent(self) -> bool:
        return len(self.answers) >= MAX_QUESTIONS

    @property
    def may_ask(self) -> bool:
        return not (self.is_spent or len(self._here) >= MAX_QUESTIONS_HERE or self.guesses)

    def new(self, questions: list[Question]) -> list[Question]:
        """What it has only asked itself is still new to a listener."""
        asked = self._asked[True] + ([] if self.has_listener else self._asked[False])
        return [new for new in questions if not any(map(new.repeats, asked))]

    def note(self, question: Question, reply: Reply, *, aloud: bool, lean: float | None) -> None:
        """`lean` is self-QA's; with none, the reply is no evidence on places."""
        self._asked[aloud].append(question)
        if aloud:
            self._attend(reply)
        if lean is None:
            return
        self._here.append(reply)
        if reply in (Reply.YES, Reply.NO):
            self.answers.append(Answer(question, TRUST if reply is Reply.YES else -TRUST))
        else:
            self.guesses.append(Answer(question, lean))

    def on_rooms(self) -> Floats:
        """The log likelihood of the answers, for the target in each of `ROOMS`."""
        total = np.zeros(len(ROOMS))
        for answer in self.answers + self.guesses:
            if answer.question.kind == "room":
                total[ROOMS.index(answer.question.about)] += answer.lean
        return total

    def talk(self) -> Floats:
        noes = sum(answer.lean < 0 for answer in self.answers[-4:])
        return np.array([len(self._here), Reply.YES in self._here, len(self.answers) / 4, noes / 2])

    def _attend(self, reply: Reply) -> None:
        if reply is not Reply.NONE:
            self._silences, self._quiet_until = 0, 0
            self._heard_within = max(self._heard_within, self._from_start)
            return
        self._silences += 1
        if self._from_start <= self._heard_within:
            self._heard_within = -math.inf  # They have left.
        # Within earshot, one silence may be only a reply that the microphone missed.
        left_behind = self._heard_within > -math.inf and self._from_start >= self._earshot
        if self._silences >= SILENCES or left_behind:
            self._quiet_until = self._spots + SPOTS_UNTIL_RETRY
