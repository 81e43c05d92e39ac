"""Agents carried along a recording: what each sees, asks and would choose at every stop."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tqdm import tqdm

from scoa_ros.bags.playback import Playback
from scoa_ros.bags.stops import Stop
from scoa_ros.dialogue.questions import Question
from scoa_ros.dialogue.replies import Person, Reply
from scoa_ros.errors import CancelledError, ScoaError
from scoa_ros.perception.detector import Detector
from scoa_ros.perception.observing import observe
from scoa_ros.perception.sighting import Observation
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.decisions import Found, GiveUp, Go
from scoa_ros.search.loop import ARRIVED, deliberate
from scoa_ros.search.record import Outcome, Run


class RecordedPerson:
    """Gives the reply that the same question got at the same stop, if it was asked there."""

    def __init__(self, stop: Stop) -> None:
        self._replies = list(stop.replies)

    def ask(self, question: Question) -> Reply:
        texts = [text for text, _ in self._replies]
        return (
            self._replies.pop(texts.index(question.text))[1]
            if question.text in texts
            else Reply.NONE
        )


@dataclass
class Passenger:
    agent: Agent
    run: Run
    seeing_seconds: list[float] = field(default_factory=list)
    passed: list[int] = field(default_factory=list)
    _last: tuple[Go | Found | GiveUp, Stop] | None = None

    def visit(
        self, stop: Stop, glances: list[Observation], seen: Observation, person: Person
    ) -> None:
        self.run.glances += glances
        halted = [self.agent.glance(glance) for glance in glances]
        if self._last and not any(halted) and not isinstance(decision := self._last[0], GiveUp):
            sent = self._last[1].goal
            missed = seen.pose.distance_to(decision.goal.point) >= ARRIVED
            if missed and sent and sent.distance_to(decision.goal.point) < 0.01:
                self.agent.blocked()
            elif missed and isinstance(decision, Go):
                self.agent.overruled()
        self.passed.append(stop.passed)
        self._last = deliberate(self.run, self.agent, seen, stop.costmap, person), stop


def replay(
    playback: Playback,
    target: str,
    policies: Sequence[Scoa],
    detector: Detector,
    person_at: Callable[[Stop], Person],
) -> list[Passenger]:
    """One run for each policy, from one pass. Ctrl-C or "stop" keeps what there is so far."""
    riders = [Passenger(Agent(target, policy, carried=True), Run(target)) for policy in policies]
    ending: tuple[Outcome, str] | None = None

    def see(stop: Stop) -> Observation:
        seen = observe(detector, stop.frames, [target], base=stop.base, scan=stop.scan)
        return seen.placed(stop.map_from_odom)

    shape = "{l_bar}{bar}| {n:.0f}/{total:.0f} s [{elapsed}<{remaining}]"
    with tqdm(total=playback.duration or 1, desc="Replaying", bar_format=shape) as bar:
        try:
            for stop in playback.stops(lambda at: bar.update(min(max(at, 0), bar.total) - bar.n)):
                glances, began = list(map(see, stop.glances)), time.perf_counter()
                seen, seeing = see(stop), time.perf_counter() - began
                for rider in riders:
                    rider.agent.earshot = playback.earshot
                    rider.seeing_seconds.append(seeing)
                    rider.visit(stop, glances, seen, person_at(stop))
        except (KeyboardInterrupt, CancelledError):
            ending = Outcome.CANCELLED, "The replay was stopped."
        except ScoaError as error:
            ending = Outcome.FAILED, str(error)
    for run in (rider.run for rider in riders):
        run.path, run.robot_seconds = [*playback.trail, playback.pose()], playback.duration
        run.outcome, run.reason = ending or _verdict(run)
    return riders


def _verdict(run: Run) -> tuple[Outcome, str]:
    for step in run.steps:
        if isinstance(step.decision, Found):
            return (
                Outcome.FOUND,
                f"It would have found the {run.target} from panorama {step.panorama + 1}.",
            )
    return Outcome.NOT_FOUND, f"It would not have found the {run.target} along this recording."
