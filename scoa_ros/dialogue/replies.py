"""Replies, the words that mean them, and the protocol of whoever gives them."""

import json
import re
from enum import Enum
from typing import Protocol

from scoa_ros.dialogue.questions import Question

MAX_REPLY_LENGTH = 200


class Reply(str, Enum):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    STOP = "stop"
    NONE = "none"


class Person(Protocol):
    """Whoever answers the robot: a voice, a keyboard, a simulation or nobody."""

    def ask(self, question: Question) -> Reply: ...


class Nobody:
    def ask(self, question: Question) -> Reply:
        return Reply.NONE


class Aside(str, Enum):
    """What words may mean besides a reply."""

    AGAIN = "again"
    HESITATION = "hesitation"


# Longer phrases come before those that they begin with.
_PHRASES: dict[Reply | Aside, str] = {
    Aside.AGAIN: r"((can|could) you )?(say (that |it )?again|repeat( that| it| the question)?)"
    r"|come again|what( was that| did you say)?|(i beg your )?pardon( me)?|excuse me|again"
    r"|i did ?n[o']?t (hear|catch|get)( that| you| it)?",
    Reply.UNSURE: r"(i )?(do ?n[o']?t (know|remember)|dunno|can'?t (remember|tell|say))"
    r"|(i have |i've )?no (idea|clue)|(i'?m |i am )?not (sure|certain)|unsure|maybe|perhaps",
    Reply.STOP: r"(stop|cancel|halt|abort)"
    r"( it| that| now| moving| searching| looking| the search)*",
    Reply.NO: r"(i )?do ?n[o']?t think so|i think not"
    r"|(of course|definitely|absolutely|certainly) not"
    r"|not (that way|this way|that one|this one|there|really|at all)"
    r"|(that'?s|that is|it'?s|it is) (not( it| right| correct| the one)?|(the )?wrong( way| one)?)"
    r"|(it|that) is ?n'?t( it)?|you should ?n[o']?t|(the )?other way|wrong( way| one)?|no way"
    r"|nope|nah|negative|incorrect|no|n",
    Reply.YES: r"(that'?s|that is) (it|right|correct|the one|the way)|it is|you should|i think so"
    r"|of course|go ahead|yeah|yes|yep|yup|sure|correct|exactly|definitely|absolutely|certainly"
    r"|affirmative|ok|okay|y",
}
_FILLER = r"i mean|thank you|thanks|please|sorry|actually|wait|well|hey|robot|oh|u+[hm]+|hm+|er+"
_MEANINGS = {meaning.name: meaning for meaning in _PHRASES}
_PART = re.compile(
    "(?:"
    + "|".join(f"(?P<{meaning.name}>{words})" for meaning, words in _PHRASES.items())
    + rf"|{_FILLER})(?: |$)"
)
_CALLED_TO_STOP = r"^stop\b|\b(robot|please|stop) stop\b"


def meaning(text: str) -> Reply | Aside:
    """Of spoken and typed words alike. Talk that merely contains "yes" or "no" is no reply, and
    the last word wins: "no, yes, I mean yes". "Stop" wins wherever it stands."""
    if len(text) > MAX_REPLY_LENGTH:
        return Reply.NONE
    words = " ".join(re.findall(r"[\w']+", text.lower().replace("\u2019", "'")))
    said: list[Reply | Aside] = []
    position = 0
    while position < len(words):
        if not (part := _PART.match(words, position)):
            return Reply.STOP if re.search(_CALLED_TO_STOP, words) else Reply.NONE
        if part.lastgroup:
            said.append(_MEANINGS[part.lastgroup])
        position = part.end()
    if Reply.STOP in said:
        return Reply.STOP
    return said[-1] if said else Aside.HESITATION


def interpret(text: str) -> Reply:
    return found if isinstance(found := meaning(text), Reply) else Reply.NONE


def addressed(message: str, open_question: str | None) -> tuple[str | None, str]:
    """The question's id and the words, of `{"id": ..., "reply": ...}` or of plain words."""
    if not message.lstrip().startswith("{"):
        return open_question, message
    try:
        content = json.loads(message)
        return content["id"], str(content["reply"])
    except (ValueError, KeyError, RecursionError):
        return None, ""
