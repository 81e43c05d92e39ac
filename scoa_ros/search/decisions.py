"""What an agent can decide to do."""

from dataclasses import dataclass

from scoa_ros.dialogue.questions import Question
from scoa_ros.geometry.pose import Pose


@dataclass(frozen=True)
class Go:
    """Drive there and take a panorama."""

    goal: Pose


@dataclass(frozen=True)
class Ask:
    question: Question
    self_answer: bool
    """What the agent takes the answer to be if nobody gives one."""
    aloud: bool = True


@dataclass(frozen=True)
class Found:
    """The target is in reach of this pose."""

    goal: Pose
    sure: bool = True
    """If not, it is the best that a whole search has to show."""


@dataclass(frozen=True)
class GiveUp:
    """The house is searched, unless there is another `reason`."""

    reason: str = ""


Decision = Go | Ask | Found | GiveUp
