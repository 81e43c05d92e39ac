"""The run record: everything that happened in one search."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.sighting import Observation
from scoa_ros.search.decisions import Ask, Decision, Found, GiveUp, Go
from scoa_ros.search.reasons import Reasons

FORMAT = 1


class Outcome(str, Enum):
    FOUND = "found"
    NOT_FOUND = "not_found"
    CANCELLED = "cancelled"
    FAILED = "failed"


@dataclass(frozen=True)
class Exchange:
    ask: Ask
    reply: Reply
    panorama: int

    def to_json(self) -> dict[str, Any]:
        question, answered = self.ask.question, self.reply in (Reply.YES, Reply.NO)
        return {
            "text": question.text,
            "reply": self.reply.value,
            "self_answer": None if answered else "yes" if self.ask.self_answer else "no",
            "aloud": self.ask.aloud,
            "kind": question.kind,
            "panorama": self.panorama,
            "heading": round(question.heading, 3),
        }


@dataclass(frozen=True)
class Step:
    panorama: int
    decision: Decision
    reasons: Reasons
    seconds: float
    """That the decision took to compute."""

    def to_json(self) -> dict[str, Any]:
        return {
            "panorama": self.panorama,
            "decision": {Go: "go", Ask: "ask", Found: "found", GiveUp: "give_up"}[
                type(self.decision)
            ],
            "goal": _rounded(self.decision.goal) if isinstance(self.decision, Go | Found) else None,
            "seconds": round(self.seconds, 4),
            **self.reasons.to_json(),
        }


@dataclass
class Run:
    target: str
    outcome: Outcome | None = None
    """None while the search goes on."""
    reason: str = ""
    robot_seconds: float = 0.0
    path: list[Pose] = field(default_factory=list)
    panoramas: list[Observation] = field(default_factory=list)
    glances: list[Observation] = field(default_factory=list)
    """Single frames from the way to a goal."""
    remembered: int = 0
    """Panoramas of earlier searches that it drew on."""
    notes: list[str] = field(default_factory=list)
    questions: list[Exchange] = field(default_factory=list)
    goals: list[Pose] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    costmap: Grid | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "target": self.target,
            "outcome": self.outcome and self.outcome.value,
            "reason": self.reason,
            "robot_seconds": round(self.robot_seconds, 1),
            "pose": _rounded(self.path[-1]) if self.path else None,
            "panoramas": [
                _listed(seen) | {"image": f"panorama-{number:03}.jpg"}
                for number, seen in enumerate(self.panoramas)
            ],
            "glances": [_listed(seen) for seen in self.glances],
            "remembered": self.remembered,
            "notes": self.notes,
            "questions": [exchange.to_json() for exchange in self.questions],
            "goals": [_rounded(goal) for goal in self.goals],
            "steps": [step.to_json() for step in self.steps],
            "path": [_rounded(pose) for pose in self.path],
        }


def _listed(seen: Observation) -> dict[str, Any]:
    sightings = [sighting.to_json() for sighting in seen.sightings if sighting.believed]
    return {"pose": _rounded(seen.pose), "sightings": sightings}


def _rounded(pose: Pose) -> list[float]:
    return [round(float(value), 3) for value in pose]
