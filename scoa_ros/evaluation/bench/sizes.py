"""The same work on small and on large inputs."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from scoa_ros.evaluation.bench.floors import read_map, rooms
from scoa_ros.evaluation.bench.pipeline import Scene
from scoa_ros.geometry.camera import Frame, Sphere
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.occupancy import inflated
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import observe
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.stitching import stitch
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent

Timings = Iterator[tuple[str, float]]
_CAMERAS = (320, 240), (640, 480), (1440, 1080), (3840, 2880)
_SPHERES, _PLACES = (1920, 5760), (10, 200, 2000)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def cameras(scenes: list[Scene], detector: Detector) -> Timings:
    def mean(retaken: Callable[[Scene], list[Frame]]) -> float:
        turns = (
            partial(observe, detector, retaken(s), [s.target], base=s.base, scan=s.scan)
            for s in [scenes[0], *scenes]
        )
        return float(np.mean(list(map(timed, turns))[1:]))

    detector.learn(*(scene.target for scene in scenes))
    for size in _CAMERAS:
        yield f"a panorama from {size[0]}x{size[1]}", mean(partial(_resized, size))
    for width in _SPHERES:
        yield f"a panorama from a 360-degree camera, {width} wide", mean(partial(_sphere, width))


def decisions(seen: Observation, target: str, policy: Scoa, maps: Path | None) -> Timings:
    floors = {"a flat of 96 m2": rooms(2, 3), "an office of 2,300 m2": rooms(12, 12)}
    floors |= (
        {file.parent.name: read_map(file) for file in sorted(maps.rglob("*.yaml"))} if maps else {}
    )
    for name, floor in floors.items():
        costmap = inflated(floor)
        for count in _PLACES:
            first, *later = _decisions(seen, Agent(target, policy), costmap, count)
            yield f"{name}, {count} places: taking them in", first
            yield f"{name}, {count} places: a decision", float(np.median(later))


def _decisions(seen: Observation, agent: Agent, costmap: Grid, count: int) -> Iterator[float]:
    """It remembers copies of one panorama, strewn over the floor, and goes where it decides to."""
    roadmap, rng = Chart(costmap, costmap.origin.point, 1000).roadmap, np.random.default_rng(0)
    floor = roadmap.points[~roadmap.cut_off()]
    seen = replace(seen, sightings=[s for s in seen.sightings if s.label != agent.target])
    poses = map(Pose.at, rng.choice(floor, count), rng.uniform(0, math.tau, count))
    agent.remember([replace(seen, pose=pose) for pose in poses])
    pose = Pose.at(floor[np.hypot(*(floor - np.median(floor, axis=0)).T).argmin()])
    for _ in range(6):
        with threadpool_limits(1):  # As in the policy node.
            began = time.perf_counter()
            agent.observe(replace(seen, pose=pose), costmap)
            decision, seconds = agent.decide(), time.perf_counter() - began
        yield seconds
        pose = getattr(decision, "goal", None) or Pose.at(floor[rng.choice(_near(floor, pose))])


def _near(floor: np.ndarray, pose: Pose) -> np.ndarray:
    return np.flatnonzero(np.hypot(*(floor - pose.point).T) < 3)


def _resized(size: tuple[int, int], scene: Scene) -> list[Frame]:
    return [
        replace(frame, image=cv2.resize(frame.image, size), camera=frame.camera.resized(*size))
        for frame in scene.frames
    ]


def _sphere(width: int, scene: Scene) -> list[Frame]:
    first = scene.frames[0]
    image = cv2.resize(stitch(scene.frames, first.facing).image, (width, width // 2))
    return [Frame(image, Sphere.of_size(width, width // 2), first.odom_from_optical)]
