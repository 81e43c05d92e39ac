"""Scoring a run record against the way that was really driven."""

from collections.abc import Callable
from typing import Any

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.questions import CONE
from scoa_ros.geometry.pose import angle_of, length_of, wrap
from scoa_ros.mapping.routes import SET_OFF

Record = dict[str, Any]
Distance = Callable[[Floats], Any]
"""From a point to the target."""


def add_rewards(record: Record, distance: Distance) -> None:
    """The paper's: -1 for a question, +2 for a goal nearer to the target and -2 for another."""
    for step in record["steps"]:
        if step["goal"]:
            step["progress"] = round(
                float(distance(_stand(record, step)) - distance(np.array(step["goal"][:2]))), 3
            )
            step["reward"] = 2 if step["progress"] > 0 or step["decision"] == "found" else -2
        else:
            step["reward"] = -(step["decision"] == "ask")


def add_agreement(record: Record, passed: list[int]) -> None:
    """Whether each chosen route sets off within 45 degrees of the way that the robot then took.
    `passed` is how much of the path lay behind the robot at each panorama."""
    path = np.array(record["path"])[:, :2]
    for step in record["steps"]:
        onward = path[passed[step["panorama"]] :] - _stand(record, step)
        away = onward[length_of(onward) >= SET_OFF]
        if step["sets_off"] is not None and len(away):
            step["agrees"] = bool(abs(wrap(float(angle_of(away[0])) - step["sets_off"])) <= CONE)


def metrics(record: Record, seeing_seconds: list[float]) -> dict[str, float | None]:
    def mean(key: str) -> float | None:
        values = [step[key] for step in record["steps"] if key in step]
        return round(float(np.mean(values)), 3) if values else None

    seconds = sum(seeing_seconds) + sum(step["seconds"] for step in record["steps"])
    return {
        "panoramas": len(record["panoramas"]),
        "agreement": mean("agrees"),
        "goal_progress": mean("progress"),
        "questions": sum(question["aloud"] for question in record["questions"]),
        "self_answers": sum(bool(question["self_answer"]) for question in record["questions"]),
        "step_s": round(seconds / len(seeing_seconds), 3) if seeing_seconds else None,
    }


def _stand(record: Record, step: Record) -> Floats:
    return np.array(record["panoramas"][step["panorama"]]["pose"][:2])
