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
_PAUSE, _LONG_OVERTIME, _MOST_SENTENCES = 1.2, 8.0, 6
"""Of talk in reply to an open question."""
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


def hear_out(
    audio: Talker,
    prompt: str,
    *,
    timeout: float,
    closed: Callable[[], bool],
    spoken: Callable[[], None] = lambda: None,
) -> str:
    """All that is said in reply to an open question, up to the first long pause."""
    audible = audio.say(prompt, closed)
    spoken()
    return rest_of_talk(audio, [], timeout, closed) if audible else ""


def rest_of_talk(audio: Talker, said: list[str], timeout: float, closed: Callable[[], bool]) -> str:
    deadline = time.monotonic() + (_PAUSE if said else timeout)
    while time.monotonic() < deadline + _LONG_OVERTIME * audio.in_utterance:
        for utterance in audio.hear():
            if utterance.meaning is Reply.STOP:
                return Reply.STOP.value
            said, deadline = [*said, utterance.text], time.monotonic() + _PAUSE
        if closed() or len(said) >= _MOST_SENTENCES:
            break
    return ". ".join(sentence.rstrip(". ") for sentence in said)


def calls_the_robot(text: str) -> bool:
    return bool(re.match(r"\W*((hey|ok|okay)\W+)?robot\b", text.lower()))


def requested(text: str) -> str:
    """The target in "Robot, find my red backpack", or nothing."""
    request = _REQUEST.fullmatch(" ".join(re.findall(r"[\w'-]+", text.lower())))
    with suppress(ScoaError):
        return clean_name(request[1]) if request and not text.endswith("...") else ""
    return ""
