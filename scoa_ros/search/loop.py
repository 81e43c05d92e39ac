"""The one search loop: it carries out an agent's decisions on a robot and a person."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from scoa_ros.dialogue.replies import Person, Reply
from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.sighting import Observation, Sighting
from scoa_ros.perception.turning import Arc
from scoa_ros.search.decisions import Ask, Decision, Found, GiveUp, Go
from scoa_ros.search.houses import HouseMemory
from scoa_ros.search.limits import DEFAULT_TIME_LIMIT, MAX_FAILED_GOALS
from scoa_ros.search.reasons import Reasons
from scoa_ros.search.record import Exchange, Outcome, Run, Step

ARRIVED = 0.55
"""Metres. Nav2 reports success at a substitute for a goal that it cannot reach."""
_LATE = 0.8
"""The share of the time limit after which the agent is hurried."""


class Searcher(Protocol):
    """An agent of either configuration."""

    target: str
    reasons: Reasons

    def remember(self, earlier: list[Observation]) -> None: ...

    def worth_seeing(self, pose: Pose, costmap: Grid) -> Arc: ...

    def glance(self, seen: Observation) -> bool: ...

    def observe(self, observation: Observation, costmap: Grid) -> None: ...

    def decide(self) -> Decision: ...

    def hear(self, asked: Ask, reply: Reply) -> None: ...

    def blocked(self) -> None: ...

    def hurry(self) -> None:
        """There is time for little more than one drive."""


class Passing(NamedTuple):
    """What to look for from the way to a goal, and whom to tell, who may call a halt."""

    target: str
    halts: Callable[[Observation], bool]

    @staticmethod
    def is_due(here: Pose, last: Pose, goal: Pose) -> bool:
        return here.distance_to(last.point) >= 2 and here.distance_to(goal.point) >= 1.2


class Robot(Protocol):
    """Nav2, or a simulation. Poses are in the map."""

    def begin(self) -> None:
        """Get ready for a new search, without moving."""

    def look(self, target: str, arc: Arc) -> Observation:
        """Turn on the spot to see at least an arc, and say what is there."""

    def recall(self, seen: Observation, target: str) -> list[Sighting]:
        """Say what a stored panorama shows of a target."""

    def go(self, goal: Pose, passing: Passing | None = None) -> bool:
        """Whether it got there."""

    def costmap(self) -> Grid: ...

    def trail(self) -> list[Pose]:
        """Where it has been in this search, ending with where it is."""

    def seconds(self) -> float:
        """Since the search began."""


def search(
    agent: Searcher,
    robot: Robot,
    person: Person,
    *,
    time_limit: float = DEFAULT_TIME_LIMIT,
    max_failed_goals: int = MAX_FAILED_GOALS,
    houses: Path | None = None,
    watch: Callable[[Run], None] = lambda run: None,
) -> Run:
    """`houses` is the folder of house memories to draw on and add to. `watch` is called whenever
    the run has grown, but not for its outcome."""
    run, house = Run(agent.target), None
    try:
        robot.begin()
        seen = _look(agent, robot)
        if houses:
            house = HouseMemory.of(robot.costmap(), houses, run.notes.append)
            agent.remember(house.recall(run.target, seen.words[run.target], robot.recall))
            run.remembered = len(house.panoramas)
        limits = time_limit, max_failed_goals
        run.outcome, run.reason = _steps(run, agent, robot, person, seen, limits, watch)
    except CancelledError as cause:
        run.outcome, run.reason = Outcome.CANCELLED, str(cause)
    except ScoaError as cause:
        run.outcome, run.reason = Outcome.FAILED, str(cause)
    run.path, run.robot_seconds = robot.trail(), robot.seconds()
    if house and run.costmap:
        house.add(run.panoramas + run.glances, run.costmap)
    return run


def deliberate(
    run: Run,
    agent: Searcher,
    seen: Observation,
    costmap: Grid,
    person: Person,
    watch: Callable[[Run], None] = lambda run: None,
) -> Go | Found | GiveUp:
    """From a panorama, through any questions, to what the agent does next."""
    run.panoramas.append(seen)
    run.costmap, began = costmap, time.perf_counter()
    agent.observe(seen, costmap)
    while True:
        decision, here = agent.decide(), len(run.panoramas) - 1
        run.steps.append(Step(here, decision, agent.reasons, time.perf_counter() - began))
        if isinstance(decision, Go | Found):
            run.goals.append(decision.goal)
        watch(run)
        if not isinstance(decision, Ask):
            return decision
        reply = Reply.NONE
        try:
            reply = person.ask(decision.question) if decision.aloud else reply
        finally:
            run.questions.append(Exchange(decision, reply, here))
        if reply is Reply.STOP:
            raise CancelledError("I was told to stop.")
        watch(run)
        began = time.perf_counter()
        agent.hear(decision, reply)


def _look(agent: Searcher, robot: Robot) -> Observation:
    return robot.look(agent.target, agent.worth_seeing(robot.trail()[-1], robot.costmap()))


def _steps(
    run: Run,
    agent: Searcher,
    robot: Robot,
    person: Person,
    seen: Observation,
    limits: tuple[float, int],
    watch: Callable[[Run], None],
) -> tuple[Outcome, str]:
    (time_limit, max_failed_goals), failures, halts = limits, 0, list[bool]()

    def glance(passed: Observation) -> bool:
        run.glances.append(passed)
        halts.append(agent.glance(passed))
        return halts[-1]

    while True:
        if robot.seconds() >= _LATE * time_limit:
            agent.hurry()
        decision = deliberate(run, agent, seen, robot.costmap(), person, watch)
        if isinstance(decision, GiveUp):
            where = " that is clear of the stairs" * bool(len(Stairs(run.panoramas).points))
            reason = f"I have looked everywhere{where}, and not found the {run.target}."
            return Outcome.NOT_FOUND, decision.reason or reason
        halts.clear()
        passing = Passing(run.target, glance) if isinstance(decision, Go) else None
        ended = robot.go(decision.goal, passing)
        if any(halts) or (ended and robot.trail()[-1].distance_to(decision.goal.point) < ARRIVED):
            failures = 0
            if isinstance(decision, Found):
                words = "I have found the {}." if decision.sure else "This may be the {}."
                return Outcome.FOUND, words.format(run.target)
        else:
            agent.blocked()
            if (failures := failures + 1) >= max_failed_goals:
                raise ScoaError(f"{failures} goals in a row failed. Check that the robot can move.")
        if robot.seconds() >= time_limit:
            return Outcome.NOT_FOUND, f"My time ran out before I found the {run.target}."
        seen = _look(agent, robot)
