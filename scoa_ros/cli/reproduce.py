"""`scoa reproduce`."""

import json
import multiprocessing
import os
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import torch

from scoa_ros.benchmarks.folder import Data
from scoa_ros.cli.tables import table
from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.reproduction import rows
from scoa_ros.files import shipped, writable, write_atomically
from scoa_ros.settings import checked, read_yaml
from scoa_ros.training.paper import train_paper
from scoa_ros.training.settings import PaperSettings

_BASELINES = "random", "blind", "teacher"
_SHOWN = (
    "goal_progress",
    "success",
    "oracle_success",
    "spl",
    "questions_per_step",
    "questions_leading_closer",
)


def run(arguments: Namespace) -> dict[str, Any]:
    data = Data(arguments.data)
    out = writable(arguments.out)
    runs = read_yaml(shipped("config/ablations.yaml"))
    if unknown := set(names := arguments.runs or runs) - set(runs):
        raise ScoaError(f"No run is named {unknown.pop()}. These are: {', '.join(runs)}.")
    file = shipped("config/paper.yaml") if arguments.config == "paper" else Path(arguments.config)
    common, jobs = read_yaml(file), []
    for name in dict.fromkeys(names):
        benchmark = (changes := dict(runs[name])).pop("benchmark", "cvdn")
        jobs.append((name, benchmark, checked(PaperSettings, common | changes, source=str(file))))
    # These networks are too small to keep several cores busy, so each run has one.
    workers = 1 if torch.cuda.is_available() else min(len(os.sched_getaffinity(0)), 8)
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("spawn"), torch.set_num_threads, (1,)
    ) as pool:
        done = pool.map(
            partial(_run, arguments.data, out, arguments.features), *zip(*jobs, strict=True)
        )
        found = [row for each in done for row in each]
    for benchmark in dict.fromkeys(job[1] for job in jobs):
        found += [row for name in _BASELINES for row in rows(name, benchmark, data, None, None)]
    write_atomically(out / "figures.json", json.dumps({"rows": found}).encode())
    return {"rows": found}


def _run(
    root: Path, out: Path, features: Path | None, name: str, benchmark: str, settings: PaperSettings
) -> list[dict[str, Any]]:
    data = Data(root)
    weights = train_paper(benchmark, data, writable(out / name), settings, features)
    return list(rows(name, benchmark, data, weights, features))


def describe(result: dict[str, Any]) -> str:
    def shown(row: dict[str, Any], name: str) -> str | None:
        value, (low, high) = row["metrics"][name], row["intervals"][name]
        return value and f"{value:.2f} ({low:.2f}, {high:.2f})"

    names = "run", "benchmark", "split", "answers"
    return table(
        [{n: row[n] for n in names} | {n: shown(row, n) for n in _SHOWN} for row in result["rows"]]
    )
