"""How the commands that give a run record end."""

from typing import Any


def describe(record: dict[str, Any]) -> str:
    parts = [
        f"Outcome: {record['outcome'].replace('_', ' ')}.",
        f"Robot time: {record['robot_seconds']:.0f} s.",
        f"Panoramas: {len(record['panoramas'])}.",
        f"Questions: {sum(question['aloud'] for question in record['questions'])}.",
    ]
    if record["outcome"] == "found" and "success" in record:
        parts.append(f"The simulator {'agrees' if record['success'] else 'disagrees'}.")
    if record.get("collisions"):
        parts.append(f"Collisions: {record['collisions']}.")
    return " ".join(parts)


def failed(record: dict[str, Any]) -> bool:
    return bool(record["outcome"] == "failed")
