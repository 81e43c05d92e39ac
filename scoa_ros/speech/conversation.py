"""Putting a question by voice until there is a reply, or it is clear that there will be none."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from scoa_ros.dialogue.replies import Aside, Reply
from scoa_ros.errors import ScoaError
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.speech.listening import Utterance

CLARIFICATION = "Was that a yes or a no?"
MAX_REPEATS = 2
_OVERTIME = 3.0
"""Seconds past the timeout in which someone who has begun to speak may finish."""
_REQUEST = re.compile(
    r"(?:(?:hey|ok|okay) )?robot (?:please |can you |could you )*"
    r"(?:find(?: me)?|look for|search for|where is|where's|where are) (.+?)(?: for me| please)*"
)


class Talker(Protocol):
    @property
    def in_utterance(self) -> bool: ...

    def say(self, text: str, interrupted: Callable[[], bool]) -> bool: ...

    def hear(self) -> list[Utterance]: ...


def ask(
    audio: Talker,
    question: str,
    *,
    timeout: float,
    closed: Callable[[], bool],
    spoken: Callable[[], None] = lambda: None,
) -> Reply:
    """`closed` tells that the question needs no reply any more. A wrong answer is worse than none,
    so a "yes" counts only if the question was really said."""
    audible = audio.say(question, closed)
    spoken()
    deadline, repeats, clarified = time.monotonic() + timeout, 0, False
    while not closed() and time.monotonic() < deadline + _OVERTIME * audio.in_utterance:
        meanings = [utterance.meaning for utterance in audio.hear()]
        if Reply.STOP in meanings:
            return Reply.STOP
        heard = [meaning for meaning in meanings if meaning is not Aside.HESITATION]
        if not (audible and heard) or closed():
            continue
        if heard[-1] is Aside.AGAIN and repeats < MAX_REPEATS:
            repeats, audible = repeats + 1, audio.say(question, closed)
        elif heard[-1] is Reply.NONE and not clarified:
            clarified, audible = True, audio.say(CLARIFICATION, closed)
        else:
            return heard[-1] if isinstance(heard[-1], Reply) else Reply.NONE
        deadline = time.monotonic() + timeout
    return Reply.NONE


def requested(text: str) -> str:
    """The target in "Robot, find my red backpack", or nothing."""
    request = _REQUEST.fullmatch(" ".join(re.findall(r"[\w'-]+", text.lower())))
    with suppress(ScoaError):
        return clean_name(request[1]) if request and not text.endswith("...") else ""
    return ""
