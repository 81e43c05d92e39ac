"""Turns observations and replies into decisions. It knows nothing of ROS or of any simulator."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from scoa_ros.dialogue.evidence import TRUST, Answer
from scoa_ros.dialogue.questions import CONE, Question, confirmation, questions_about_the_way
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose, wrap
from scoa_ros.mapping.approach import stopping_node, viewing_node
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.leads import Lead
from scoa_ros.mapping.memory import Memory
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.sighting import Observation
from scoa_ros.policy.policies import Policy
from scoa_ros.policy.situation import lead_features, situation
from scoa_ros.search.limits import DEFAULT_RADIUS
from scoa_ros.search.reasons import Reasons

MAX_QUESTIONS, MAX_QUESTIONS_HERE = 12, 3
"""About the way: in one search, and from one spot."""
SILENCES, PANORAMAS_UNTIL_RETRY = 2, 10
"""After this many questions in a row get no reply, it keeps to self-QA for so many panoramas."""
_POINTING_RANGE = 4.0
_MAX_VISITS, _MAX_LEADS = 2, 32

# Chances that a lead is the target.
_CERTAIN, _CERTAIN_ALONE, _LIKELY, _PROMISING, _LAST_RESORT = 0.985, 0.93, 0.6, 0.25, 0.04
_IMPATIENCE = 0.015


@dataclass(frozen=True)
class Go:
    """Drive there and take a panorama."""

    goal: Pose


@dataclass(frozen=True)
class Ask:
    question: Question
    self_answer: bool
    """What the agent takes the answer to be if nobody gives one."""
    aloud: bool = True


@dataclass(frozen=True)
class Found:
    """The target is in reach of this pose."""

    goal: Pose


@dataclass(frozen=True)
class GiveUp:
    """The house is searched, unless there is another `reason`."""

    reason: str = ""


Decision = Go | Ask | Found | GiveUp


class Agent:
    def __init__(
        self, target: str, policy: Policy, *, radius: float = DEFAULT_RADIUS, carried: bool = False
    ) -> None:
        """It keeps within `radius` metres of its first panorama; or of its latest, if it is
        `carried` along a recorded path."""
        self.target, self.memory = target, Memory(target)
        self._policy, self._radius, self._carried = policy, radius, carried
        self._answers: list[Answer] = []
        self._asked_here: list[Question] = []
        self._self_answers: list[Answer] = []
        self._silences = self._quiet_until = 0
        self._lead: Lead | None = None
        self._self_lean = 0.0
        self.reasons = Reasons()
        """For the last decision."""

    def observe(self, observation: Observation, costmap: Grid) -> None:
        start = ([] if self._carried else self.memory.observations[:1]) + [observation]
        stairs = Stairs([*self.memory.observations, observation])
        self._chart = Chart(costmap, start[0].pose.point, self._radius, stairs)
        self._pose = observation.pose
        self.memory.add(observation, self._chart)
        self._places = self.memory.places(self._chart)
        self._asked_here, self._self_answers = [], []
        self._pointed_out: list[Lead] = []

    def hear(self, asked: Ask, reply: Reply) -> None:
        """The reply to the last decision."""
        if asked.aloud:
            self._silences = self._silences + 1 if reply is Reply.NONE else 0
            if self._silences >= SILENCES:
                self._quiet_until = len(self.memory.observations) + PANORAMAS_UNTIL_RETRY
        answered, yes = reply in (Reply.YES, Reply.NO), reply is Reply.YES
        if self._lead:
            self._pointed_out.append(self._lead)
            if answered:
                self._lead.replies.append((self._lead.point, yes))
            return
        self._asked_here.append(asked.question)
        if answered:
            self._answers.append(Answer(asked.question, TRUST if yes else -TRUST))
        else:
            # A guess holds for this spot only: from the next there is more to go on.
            self._self_answers.append(Answer(asked.question, self._self_lean))

    def blocked(self) -> None:
        """The robot could not get to the last decision's goal."""
        if self._lead:
            self._lead.unreachable = self._lead.visits >= _MAX_VISITS
            self._lead.visits += 1

    def overruled(self) -> None:
        """The robot went elsewhere, so that place is as untried as it was."""
        self.memory.tried.pop()
        if self._lead:
            self._lead.visits -= 1

    def decide(self) -> Decision:
        stops, chances = self._judge_leads()
        self.reasons = Reasons(leads=[(*lead.point, chance) for lead, chance in chances.items()])
        least = _PROMISING if len(self._places.nodes) else _LAST_RESORT
        for lead in sorted(chances, key=lambda lead: -chances[lead]):
            worthwhile = chances[lead] >= least or lead.verdicts[-1:] == [True]
            if worthwhile and (decision := self._pursue(lead, chances[lead], stops[lead])):
                self._lead = lead
                return decision
        self._lead = None
        return self._explore(chances) if len(self._places.nodes) else GiveUp()

    @property
    def _has_listener(self) -> bool:
        return self._policy.asks and len(self.memory.observations) >= self._quiet_until

    @property
    def _good_enough(self) -> float:
        """The chance that it settles for with no one to confirm. It falls as the search goes on."""
        waned = _CERTAIN_ALONE - _IMPATIENCE * len(self.memory.observations)
        return max(waned, _LIKELY) if len(self._places.nodes) else _LIKELY

    def _judge_leads(self) -> tuple[dict[Lead, Pose], dict[Lead, float]]:
        """Where the robot would stop for each lead, and the chance that this would succeed."""
        chart, leads = self._chart, [lead for lead in self.memory.leads if not lead.unreachable]
        leads = [lead for lead in leads if self._pose.distance_to(lead.point) < 2 * self._radius]
        # Each lead costs a route search, so a long run weighs only its strongest.
        leads = sorted(leads, key=lambda lead: -lead.best.sighting.score)[:_MAX_LEADS]
        if not leads:
            return {}, {}
        stops = {
            lead: chart.goal_at(stopping_node(chart, lead), self._pose, facing=lead.point)
            for lead in leads
        }
        features = [lead_features(lead, self.memory, stop=stops[lead].point) for lead in leads]
        odds = self._policy.judge(np.array(features), np.array(list(stops.values()))[:, :2])
        told = [sum(TRUST if yes else -TRUST for yes in lead.verdicts) for lead in leads]
        return stops, dict(zip(leads, expit(odds + told).tolist(), strict=True))

    def _pursue(self, lead: Lead, chance: float, stop: Pose) -> Decision | None:
        denied, confirmed = (lead.verdicts[-1:] == [said] for said in (False, True))
        may_ask = self._has_listener and len(lead.verdicts) < 2 and lead not in self._pointed_out
        if not denied and chance >= (_CERTAIN if may_ask else _CERTAIN_ALONE):
            return Found(stop)
        if confirmed and (chance >= _LIKELY or len(lead.verdicts) > 1):
            return Found(stop)
        in_view = lead.rays[-1].observation is self.memory.observations[-1] or self._lead is lead
        if may_ask and in_view and self._pose.distance_to(lead.point) <= _POINTING_RANGE:
            question = confirmation(self.target, self._pose, thing=Pose.at(lead.point), stop=stop)
            return Ask(question, self_answer=chance >= _LIKELY)
        if lead.visits and chance >= self._good_enough and not denied:
            return Found(stop)
        if lead.visits >= _MAX_VISITS:
            return None
        lead.visits += 1
        stood = [observation.pose.point for observation in self.memory.observations]
        node = viewing_node(self._chart, lead, away_from=stood + self.memory.tried)
        return self._go(node)

    def _explore(self, chances: dict[Lead, float]) -> Decision:
        questions = []
        enough = len(self._asked_here) >= MAX_QUESTIONS_HERE or len(self._answers) >= MAX_QUESTIONS
        if not (enough or self._self_answers):
            questions = [
                new
                for new in questions_about_the_way(self.memory.observations[-1], self.target)
                if all(abs(wrap(new.heading - old.heading)) > CONE / 2 for old in self._asked_here)
            ]
        choice = self._policy.choose(
            situation(
                self.memory,
                self._chart,
                self._places,
                chances=chances,
                questions=questions,
                answers=self._answers + self._self_answers,
            )
        )
        if choice.thoughts:
            self.reasons.note(choice.thoughts, self._chart.points[self._places.nodes], questions)
        if choice.question is None:
            return self._go(self._places.nodes[choice.place])
        self._self_lean = choice.self_lean
        return Ask(questions[choice.question], choice.self_answer > 0, self._has_listener)

    def _go(self, node: int) -> Go:
        goal = self._chart.goal_at(node, self._pose)
        self.memory.tried.append(goal.point)
        routes = self._chart.routes_from(self._pose.point)
        self.reasons.sets_off = float(routes.set_off(np.array([node]))[0])
        return Go(goal)
