"""The one search loop: it carries out an agent's decisions on a robot and a person."""

import time
from collections.abc import Callable
from typing import Protocol

from scoa_ros.dialogue.replies import Person, Reply
from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.sighting import Observation
from scoa_ros.search.agent import Ask, Decision, Found, GiveUp, Go
from scoa_ros.search.limits import DEFAULT_TIME_LIMIT, MAX_FAILED_GOALS
from scoa_ros.search.reasons import Reasons
from scoa_ros.search.record import Exchange, Outcome, Run, Step

ARRIVED = 0.55
"""Metres. Nav2 reports success at a substitute for a goal that it cannot reach."""


class Searcher(Protocol):
    """An agent of either configuration."""

    target: str
    reasons: Reasons

    def observe(self, observation: Observation, costmap: Grid) -> None: ...

    def decide(self) -> Decision: ...

    def hear(self, asked: Ask, reply: Reply) -> None: ...

    def blocked(self) -> None: ...


class Robot(Protocol):
    """Nav2, or a simulation. Poses are in the map."""

    def begin(self) -> None:
        """Get ready for a new search, without moving."""

    def look(self, target: str) -> Observation:
        """Turn on the spot and say what is there."""

    def go(self, goal: Pose) -> bool:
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
    watch: Callable[[Run], None] = lambda run: None,
) -> Run:
    """`watch` is called whenever the run has grown, but not for its outcome."""
    run = Run(agent.target)
    try:
        run.outcome, run.reason = _steps(
            run, agent, robot, person, (time_limit, max_failed_goals), watch
        )
    except CancelledError as cause:
        run.outcome, run.reason = Outcome.CANCELLED, str(cause)
    except ScoaError as cause:
        run.outcome, run.reason = Outcome.FAILED, str(cause)
    run.path, run.robot_seconds = robot.trail(), robot.seconds()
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


def _steps(
    run: Run,
    agent: Searcher,
    robot: Robot,
    person: Person,
    limits: tuple[float, int],
    watch: Callable[[Run], None],
) -> tuple[Outcome, str]:
    robot.begin()
    (time_limit, max_failed_goals), failures = limits, 0
    while robot.seconds() < time_limit:
        decision = deliberate(run, agent, robot.look(run.target), robot.costmap(), person, watch)
        if isinstance(decision, GiveUp):
            where = " that is clear of the stairs" * bool(len(Stairs(run.panoramas).points))
            reason = f"I have looked everywhere{where}, and not found the {run.target}."
            return Outcome.NOT_FOUND, decision.reason or reason
        if robot.go(decision.goal) and robot.trail()[-1].distance_to(decision.goal.point) < ARRIVED:
            failures = 0
            if isinstance(decision, Found):
                return Outcome.FOUND, f"I have found the {run.target}."
            continue
        agent.blocked()
        if (failures := failures + 1) >= max_failed_goals:
            raise ScoaError(f"{failures} goals in a row failed. Check that the robot can move.")
    return Outcome.NOT_FOUND, f"My time ran out before I found the {run.target}."
