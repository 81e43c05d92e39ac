"""The robot's computing for one panorama, timed beside the paper's pipeline on the same CPU."""

import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.grid import Grid, Scan
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import Lookout
from scoa_ros.perception.stitching import stitch
from scoa_ros.policy import checkpoint
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.eyes import photograph, turning
from scoa_ros.sim.renderer import Renderer

HOUSES = range(1_500_000, 1_500_006)


class Scene(NamedTuple):
    target: str
    frames: list[Frame]
    base: Pose
    scan: Scan
    map_from_odom: Pose
    costmap: Grid


def beside_the_paper(
    scenes: list[Scene], weights: Path | None, models: Path | None
) -> dict[str, float]:
    print("Timing the robot's pipeline.", file=sys.stderr)
    ours = _alone(_time_ours, scenes, weights, models)
    print("Timing the paper's pipeline, which takes up to a minute.", file=sys.stderr)
    paper = _alone(_time_paper, scenes[0].frames)
    return {
        **ours,
        "paper_panorama_s": paper,
        "speed_up": paper / ours["panorama_s"],
        "last_frame_speed_up": paper / ours["last_frame_to_goal_s"],
        "cores": len(os.sched_getaffinity(0)),
    }


def peak_megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def _alone(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a fresh process, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def scene_of(seed: int) -> Scene:
    episode = Episode.generate(seed)
    body = episode.body()
    renderer = Renderer(episode.house)
    frames = [photograph(renderer, *stance) for stance in turning(body)]
    return Scene(
        episode.target, frames, body.odometry, body.scan(), body.map_from_odom, body.costmap()
    )


def _time_ours(scenes: list[Scene], weights: Path | None, models: Path | None) -> dict[str, float]:
    torch.set_num_threads(1)
    began = time.perf_counter()
    detector, policy = Detector(models), Scoa(checkpoint.load(weights))
    loading, seconds = time.perf_counter() - began, []
    for target, frames, base, scan, map_from_odom, costmap in [scenes[0], *scenes]:
        detector.learn(target)  # Once a search, during the first turn.
        began, agent, lookout = (
            time.perf_counter(),
            Agent(target, policy),
            Lookout(detector, [target]),
        )
        for frame in frames:
            last = time.perf_counter()
            lookout.add(frame)
        seen = lookout.finish(base=base, scan=scan)
        agent.observe(seen.placed(map_from_odom), costmap)
        agent.decide()
        seconds.append((time.perf_counter() - began, time.perf_counter() - last))
    typical, after = np.mean(seconds[1:], axis=0)
    return {
        "panorama_s": typical,
        "last_frame_to_goal_s": after,
        "first_panorama_s": seconds[0][0],
        "load_s": loading,
        "peak_memory_mb": peak_megabytes(os.getpid()),
    }


@torch.inference_mode()
def _time_paper(frames: list[Frame]) -> float:
    """Float32 ResNet-152 over 36 views of 640x480. Its weights do not bear on its speed."""
    from torchvision.models import resnet152

    network = resnet152().eval()
    network.fc = torch.nn.Identity()
    views = torch.from_numpy(np.stack(stitch(frames, 0).views())).permute(0, 3, 1, 2)
    views = (views / 255).contiguous().split(1)
    network(views[0])
    began = time.perf_counter()
    for view in views:
        network(view)
    return time.perf_counter() - began
