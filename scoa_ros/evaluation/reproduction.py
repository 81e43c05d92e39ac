"""The rows that one checkpoint or baseline gives to the paper's tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scoa_ros.benchmarks.catalogue import BENCHMARKS
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.scoring import score
from scoa_ros.evaluation import benchmarks
from scoa_ros.policy import checkpoint
from scoa_ros.policy.paper.network import PaperNetwork

SPLITS = {
    "cvdn": {
        "seen": "ndh/val_seen.json",
        "unseen": "ndh/val_unseen.json",
        "whole": "ndh_full/val_unseen_seq.json",
    },
    "reverie": {"unseen": "reverie/data/REVERIE_val_unseen.json"},
}
_WHOLE_STEPS = 80


def rows(
    name: str, benchmark: str, data: Data, weights: Path | None, features: Path | None
) -> Iterator[dict[str, Any]]:
    """Of a checkpoint, with and without a person; with no `weights`, of the baseline `name`."""
    network = checkpoint.load_either(weights) if weights else None
    for split, file in SPLITS[benchmark].items():
        tasks = BENCHMARKS[benchmark].episodes(data, data.root / file)
        row = {"run": name, "benchmark": benchmark, "split": split}
        if not isinstance(network, PaperNetwork):
            yield row | {"answers": "-"} | score(tasks, benchmarks.baseline(name, tasks, "mixed"))
            continue
        world = benchmarks.world_for(network, data, tasks, features)
        steps = _WHOLE_STEPS * (split == "whole")
        for answers in ("self", "oracle")[: 1 + (network.design.gate != "never")]:
            walks = benchmarks.paper_walks(
                network, world, tasks, person=answers == "oracle", steps=steps
            )
            yield row | {"answers": answers} | score(tasks, walks)
