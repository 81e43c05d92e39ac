"""Replies, the words that mean them, and the protocol of whoever gives them."""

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


# Longer phrases come before those that they begin with.
_PHRASES = {
    Reply.UNSURE: r"(i )?(do ?n[o']?t know|dunno)|(i have )?no (idea|clue)|(i'?m |i am )?not sure"
    r"|unsure|maybe|perhaps",
    Reply.STOP: r"stop|cancel|halt|abort",
    Reply.NO: r"(i )?do ?n[o']?t think so|(of course|definitely|absolutely|certainly) not"
    r"|not (that way|that one|there|really)|(that'?s|that is|it'?s|it is) (not( it| right)?|wrong)"
    r"|it is ?n'?t|wrong( way)?|no way|nope|nah|negative|no|n",
    Reply.YES: r"(that'?s|that is) (it|right|correct)|it is|i think so|of course|go ahead|yeah"
    r"|yes|yep|yup|sure|correct|definitely|absolutely|certainly|affirmative|ok|okay|y",
}
_FILLER = r"i mean|thank you|thanks|please|sorry|actually|wait|well|robot|oh|u+[hm]+|hm+|er+"
_PART = re.compile(
    "(?:"
    + "|".join(f"(?P<{reply.name}>{words})" for reply, words in _PHRASES.items())
    + rf"|{_FILLER})(?: |$)"
)


def interpret(text: str) -> Reply:
    """What a person's words mean. Talk that merely contains "yes" or "no" is no reply, and the
    last word wins: "no, yes, I mean yes"."""
    if len(text) > MAX_REPLY_LENGTH:
        return Reply.NONE
    words = " ".join(re.findall(r"[\w']+", text.lower().replace("\u2019", "'")))
    said, position = [Reply.NONE], 0
    while position < len(words):
        if not (part := _PART.match(words, position)):
            return Reply.NONE
        if part.lastgroup:
            said.append(Reply[part.lastgroup])
        position = part.end()
    return Reply.STOP if Reply.STOP in said else said[-1]
