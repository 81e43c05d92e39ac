"""The benchmarks' own metrics, with confidence intervals, and their submission format."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from scoa_ros.benchmarks.folder import read_json
from scoa_ros.benchmarks.tasks import Task, Walk
from scoa_ros.errors import ScoaError

NEAR = 3.0
"""Metres."""
_RESAMPLES = 1000


def score(tasks: Sequence[Task], walks: Sequence[Walk], reference: str = "mixed") -> dict[str, Any]:
    """`metrics`, and their 95% `intervals` by a bootstrap over the tasks' groups. CVDN's success is
    at the end of the `reference` teacher's path. Tasks with no answer key are left out."""
    scored = [(task, walk) for task, walk in zip(tasks, walks, strict=True) if task.goals]
    if not scored:
        return {"metrics": {}, "intervals": {}}
    rows = [_ratios(task, walk, reference) for task, walk in scored]
    groups = np.unique([task.group for task, _ in scored], return_inverse=True)[1]
    sums = np.zeros((groups.max() + 1, len(rows[0]), 2))
    np.add.at(sums, groups, np.array([list(row.values()) for row in rows], float))
    rng = np.random.default_rng(0)
    drawn = np.array(
        [sums[rng.integers(len(sums), size=len(sums))].sum(axis=0) for _ in range(_RESAMPLES)]
    )
    ends = np.percentile(drawn[..., 0] / np.maximum(drawn[..., 1], 1), [2.5, 97.5], axis=0).T
    totals = dict(zip(rows[0], sums.sum(axis=0).tolist(), strict=True))
    return {
        "metrics": {name: round(a / b, 6) if b else None for name, (a, b) in totals.items()},
        "intervals": dict(zip(rows[0], ends.round(3).tolist(), strict=True)),
    }


def _ratios(task: Task, walk: Walk, reference: str) -> dict[str, tuple[float, float]]:
    """Each metric is a sum of numerators over a sum of denominators."""
    metres, nodes, left = task.building.metres, walk.nodes, task.left
    end, length = task.path(reference)[-1], metres[nodes[:-1], nodes[1:]].sum()
    is_reverie = "instr_id" in task.key
    arrived = left[nodes] == 0 if is_reverie else metres[nodes, end] < NEAR
    shortest = metres[task.start, end]
    means = {
        "goal_progress": left[task.start] - left[nodes[-1]],
        "success": arrived[-1],
        "oracle_success": arrived.any(),
        # Anderson et al. (2018).
        "spl": arrived[-1] * (shortest / max(shortest, length) if length else 1),
        "navigation_error": metres[nodes[-1], end],
        "length": length,
        "questions": len(walk.questions),
    }
    if not is_reverie:
        means["oracle_path_success"] = metres[nodes, task.path("oracle")[-1]].min() < NEAR
    closer = np.append(np.diff(left[nodes]) < 0, False)
    return {name: (value, 1) for name, value in means.items()} | {
        "questions_per_step": (len(walk.questions), len(nodes)),
        "questions_leading_closer": (
            sum(closer[q["step"]] for q in walk.questions),
            len(walk.questions),
        ),
    }


def submission(task: Task, walk: Walk) -> dict[str, Any]:
    building = task.building
    headings = [
        task.heading,
        *(building.heading(*move) % (2 * np.pi) for move in pairwise(walk.nodes)),
    ]
    steps = zip(walk.nodes, headings, strict=True)
    trajectory = [[building.names[node], round(heading, 4), 0.0] for node, heading in steps]
    return task.key | {"trajectory": trajectory, "questions": walk.questions}


def read_submission(file: Path, tasks: Sequence[Task]) -> list[Walk]:
    """Anyone's trajectories, in the tasks' order. A turn on the spot is no step."""
    (name,), entries, walks = tasks[0].key, read_json(file), []
    try:
        by_key = {
            str(e[name]): e for e in (entries["episodes"] if isinstance(entries, dict) else entries)
        }
        for task in tasks:
            entry = by_key[str(task.key[name])]
            nodes = [task.building.number(step[0]) for step in entry["trajectory"]]
            nodes = [nodes[0], *(end for start, end in pairwise(nodes) if start != end)]
            if nodes[0] != task.start or any(
                b not in task.building.neighbours[a] for a, b in pairwise(nodes)
            ):
                raise ScoaError(
                    f"The trajectory of {task.key} starts elsewhere or skips a viewpoint. List all "
                    "that it passes through."
                )
            asked = entry.get("questions", [])
            walks.append(
                Walk(nodes, [q | {"step": min(q.get("step", 0), len(nodes) - 1)} for q in asked])
            )
    except (KeyError, TypeError, IndexError, AttributeError) as error:
        raise ScoaError(
            f"{file} lacks an episode or a field ({error!r}). Give each episode's {name} and "
            "trajectory, and the same --episodes."
        ) from error
    return walks
