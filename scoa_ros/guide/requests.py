"""What a person's words ask of the guide."""

import re
from dataclasses import dataclass

MAX_LENGTH = 1000
"""Characters. More is no description of one spot."""
_GOAL = re.compile(
    r"\b(?:(?:how (?:do|can|would|should) i|how to|i (?:want|need|have|would like) to|i'd like to)"
    r" (?:get|go)(?: back)? to|how (?:do|can) i (?:find|reach)"
    r"|(?:take|guide|lead|direct|get) me to|(?:directions|the way|which way) to"
    r"|which way is|where(?: is| are|'s)|i(?:'m| am) (?:looking for|trying to (?:find|get to)))"
    r" (?P<goal>[^.,;!?]+?)(?: from here| please)*(?=$|[.,;!?]| (?:and )?i(?:'m| am|m) | from )"
)
_COME = re.compile(
    r"(?:^|[.,;!?] ?|\b(?:robot|please|and|so|(?:can|could|will|would) you) )"
    r"come (?:to me|(?:over )?here|(?:and )?(?:get|find) me)\b"
)
_REFUSAL = re.compile(r"\b(?:not|never|dont|\w+n't)\b[^.;!?]*\bcome\b")


@dataclass(frozen=True)
class Request:
    description: str
    destination: str = ""
    come: bool = False
    """The robot is to go to the person."""

    @classmethod
    def of(cls, words: str) -> "Request":
        text = " ".join(words[: MAX_LENGTH + 1].lower().replace("\u2019", "'").split())
        goal, come = _GOAL.search(text), bool(_COME.search(text) and not _REFUSAL.search(text))
        rest = _COME.sub(". ", _GOAL.sub(". ", text))
        return cls(rest, goal["goal"] if goal else "", come and not goal)
