"""Turns observations and replies into decisions. It knows nothing of ROS or of any simulator."""

import math

import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.dialogue.history import History
from scoa_ros.dialogue.questions import (
    Question,
    about_the_floor,
    about_the_room,
    about_the_way,
    beside,
    confirmation,
)
from scoa_ros.dialogue.replies import Reply
from scoa_ros.geometry.grid import Grid
from scoa_ros.geometry.pose import Pose, angle_of
from scoa_ros.mapping.approach import peeking_node, stopping_node, viewing_node
from scoa_ros.mapping.chart import Chart
from scoa_ros.mapping.leads import PLAIN, Lead, Ray
from scoa_ros.mapping.memory import Memory
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.sighting import Observation
from scoa_ros.perception.turning import ALL_ROUND, Arc
from scoa_ros.perception.vocabulary import STAIRS
from scoa_ros.policy.policies import Choice, Scoa
from scoa_ros.policy.prospects import Prospects
from scoa_ros.search.decisions import Ask, Decision, Found, GiveUp, Go
from scoa_ros.search.hunch import THERE, place_to_ask_at
from scoa_ros.search.judgement import (
    CERTAIN,
    CERTAIN_ALONE,
    DOUBTFUL,
    LAST_RESORT,
    LIKELY,
    PROMISING,
    best_there_is,
    outshone,
    stands_out,
)
from scoa_ros.search.limits import DEFAULT_RADIUS
from scoa_ros.search.reasons import Reasons

_POINTING_RANGE, _MAX_VISITS = 4.0, 2
_IMPATIENCE = 0.02
_SECOND_LOOKS = 6
"""After the house is searched, if the person has said that the target is somewhere."""


class Agent:
    def __init__(
        self,
        target: str,
        policy: Scoa,
        *,
        radius: float = DEFAULT_RADIUS,
        earshot: float = math.inf,
        carried: bool = False,
    ) -> None:
        """It keeps within `radius` metres of its first panorama; or of its latest, if it is
        `carried` along a recorded path. It expects no reply from beyond `earshot` of the first."""
        self.target, self.memory, self._history = target, Memory(target), History()
        self._policy, self._radius, self.earshot, self._carried = policy, radius, earshot, carried
        self._passed: list[Observation] = []
        self._peeked: list[Floats] = []
        self._failed: list[Floats] = []
        self._earlier: list[Observation] = []
        self._lead: Lead | None = None
        """That the last decision was about."""
        self._aim: Floats | None = None
        self._looks = self._second_looks = 0
        self._self_lean: float | None = None
        self._elsewhere, self._expects_it, self._beside, self._late = "", False, False, False
        self.reasons = Reasons()
        """For the last decision."""

    def remember(self, earlier: list[Observation]) -> None:
        """What other searches saw in this house. It comes before the first `observe`."""
        self._earlier = earlier

    def worth_seeing(self, pose: Pose, costmap: Grid) -> Arc:
        """From where the robot has stopped. Its middle is a heading."""
        if self._aim is not None and self._expects_it:
            return Arc(float(angle_of(self._aim - pose.point)) - pose.yaw, 0.7)
        return self.memory.unseen_arc(pose, costmap, self._aim) if self._looks else ALL_ROUND

    def glance(self, seen: Observation) -> bool:
        """Takes a frame from the way to a goal. True if the robot should stop for what it shows."""
        self._passed.append(seen)
        rays = [Ray(s, seen) for s in seen.sightings if s.label == self.target]
        new = [r for r in rays if r.sighting.score >= PLAIN and not self.memory.lead_of(r)]
        if self._aim is not None or self._lead or not new:
            return False
        self.overruled()
        self._aim, self._expects_it = new[0].likeliest, True
        return True

    def observe(self, observation: Observation, costmap: Grid) -> None:
        memory, fresh, self._pose = self.memory, [*self._passed, observation], observation.pose
        self._start: Pose = self._start if self._looks else observation.pose
        stairs = Stairs([*self._earlier, *memory.observations, *fresh])
        centre = self._pose if self._carried else self._start
        self._chart = Chart(costmap, centre.point, self._radius, stairs)
        if not self._looks:
            memory.remember(self._earlier, self._chart)
        for seen in fresh:
            memory.add(seen, self._chart)
        memory.stood.append(self._pose.point)
        self._prospects = Prospects(memory, self._chart)
        self._history.move(self._start.distance_to(self._pose.point), self.earshot)
        self._looks, self._passed, self._aim, self._beside = self._looks + 1, [], None, False

    def hear(self, asked: Ask, reply: Reply) -> None:
        """The reply to the last decision."""
        self._history.note(asked.question, reply, aloud=asked.aloud, lean=self._self_lean)
        if self._lead and reply in (Reply.YES, Reply.NO):
            self._lead.pointed_out += 1
            self._lead.replies.append((self._lead.point, reply is Reply.YES))
        self._beside = bool(asked.question.stop and not self._lead and reply is Reply.YES)
        if asked.question.kind == "floor" and reply is Reply.YES:
            self._elsewhere = asked.question.about

    def blocked(self) -> None:
        """The robot could not get to the last decision's goal."""
        self._failed += self.memory.tried[-1:]
        if self._lead:
            self._lead.unreachable = self._lead.visits >= _MAX_VISITS
            self._lead.visits += 1

    def hurry(self) -> None:
        self._late = True

    def overruled(self) -> None:
        """The robot went elsewhere, so that place is as untried as it was."""
        del self.memory.tried[-1:]
        if self._lead:
            self._lead.visits -= 1

    def decide(self) -> Decision:
        prospects, questions, self.reasons = self._prospects, self._questions(), Reasons()
        situation = prospects.situation(self._history, questions)
        choice = self._policy.choose(situation)
        chances = dict(zip(prospects.leads, choice.chances.tolist(), strict=False))
        self.reasons.leads = [(*lead.point, chance) for lead, chance in chances.items()]
        self.reasons.note(choice, situation.points, questions)

        # Of two leads as good as each other, the nearer comes first.
        order = np.argsort(-(choice.chances / (situation.metres + 20))[: len(chances)])
        passed_over = outshone(chances, self.memory.observations[-1])
        leads = [prospects.leads[n] for n in order if prospects.leads[n] not in passed_over]
        searched = not prospects.places.due.any()
        least = LAST_RESORT if searched else PROMISING
        chosen = prospects.leads[choice.place : choice.place + 1]
        worthwhile = [
            lead
            for lead in leads
            if chances[lead] >= least
            or lead.verdicts[-1:] == [True]
            or stands_out(lead)
            or (lead in chosen and not lead.visits)
        ]
        self._self_lean = None
        if self._beside and np.exp(choice.belief) @ (situation.metres < 1.5) >= PROMISING:
            self._lead, self._beside = None, False
            return Found(self._pose)
        for self._lead in worthwhile:
            if decision := self._settle(self._lead, chances[self._lead], searched):
                return decision
        to_visit = [lead for lead in worthwhile if lead.visits < _MAX_VISITS + stands_out(lead)]
        self._lead = None
        hopeful = any(chances[lead] >= PROMISING for lead in to_visit)
        if self._late and not hopeful and (found := self._best_there_is(chances)):
            return found
        if self._elsewhere and not hopeful:
            return GiveUp(f"The {self.target} is {self._elsewhere}, and I cannot take the stairs.")
        if searched and not to_visit and not self._looks_again(bool(situation.open.any())):
            return self._best_there_is(chances) or GiveUp()
        if floor := self._about_stairs():
            return Ask(floor, self_answer=False)
        number, hunch = self._question(choice, questions, situation.points), None
        if self._has_listener and not to_visit:
            hunch = place_to_ask_at(situation, np.exp(choice.belief), self.memory, self._history)
        there = hunch is not None and situation.metres[hunch] < THERE
        if there and (asking := beside(self.target, self._pose)) in questions:
            number = questions.index(asking)
        if number is not None:
            self._self_lean = float(choice.self_lean[number])
            return Ask(questions[number], bool(choice.self_answer[number] > 0), self._has_listener)
        if hunch is not None and not there:
            return self._go(int(prospects.nodes[hunch]))
        if not to_visit:
            return self._go(self._peek(choice.place))
        self._expects_it = chances[to_visit[0]] >= LIKELY or stands_out(to_visit[0])
        return self._visit(to_visit[0])

    @property
    def _has_listener(self) -> bool:
        return self._policy.asks and self._history.has_listener

    def _questions(self) -> list[Question]:
        if not (self._policy.asks and self._history.may_ask):
            return []
        sightings = self.memory.observations[-1].sightings
        marks = [s for s in sightings if s.believed and s.label not in (self.target, STAIRS)]
        way = about_the_way(self._pose, [(mark.label, mark.heading) for mark in marks])
        return self._history.new(
            [*way, *about_the_room(self._pose), beside(self.target, self._pose)]
        )

    def _question(self, choice: Choice, questions: list[Question], points: Floats) -> int | None:
        """Before it leaves earshot a question is cheaper, and the kind of room is worth knowing
        even if that changes nothing yet."""
        if choice.eagerness > 0:
            return choice.question
        here, there = map(self._start.distance_to, (self._pose.point, points[choice.place]))
        if not (self._has_listener and here <= self.earshot < there):
            return None
        if choice.eagerness > -self._policy.price / 2:
            return choice.question
        doubts = {
            n: abs(choice.self_answer[n]) for n, q in enumerate(questions) if q.kind == "room"
        }
        best = min(doubts, key=doubts.__getitem__, default=None)
        return best if best is not None and doubts[best] < 1.1 else None

    def _about_stairs(self) -> Question | None:
        """A robot that has seen stairs asks once, rather than search the wrong floor."""
        stairs = (s for s in self.memory.observations[-1].sightings if s.label == STAIRS)
        rises = {
            s.elevation + s.height / 2 > 0 for s in stairs if s.believed and self._has_listener
        }
        floors = [about_the_floor(self._pose, "upstairs" if up else "downstairs") for up in rises]
        return next(iter(self._history.new(floors)), None)

    def _settle(self, lead: Lead, chance: float, searched: bool) -> Found | Ask | None:
        """Takes a lead as found, or asks about it, if it need not look again first."""
        stop, said = self._stop(lead), lead.verdicts[-1:]
        asking = confirmation(self.target, self._pose, thing=Pose.at(lead.point), stop=stop)
        may_ask = self._has_listener and not said and lead.pointed_out < _MAX_VISITS
        may_ask = may_ask and bool(self._history.new([asking]))
        # With no one to confirm, it settles for less as the search goes on.
        waned = LIKELY if searched else max(CERTAIN_ALONE - _IMPATIENCE * self._looks, LIKELY)
        enough = CERTAIN if may_ask else waned if lead.visits else CERTAIN_ALONE
        if said == [True] and (chance >= PROMISING or searched):
            return Found(stop)
        if chance >= enough and not lead.stale:
            return Found(self._stop(lead, close=chance < CERTAIN))
        in_view = lead.is_in(self.memory.observations[-1]) or lead.visits
        near = self._pose.distance_to(lead.point) <= _POINTING_RANGE
        # A likely lead is on the way in any case, and a closer look may spare the question.
        unsure = chance < LIKELY and not stands_out(lead)
        pays = (lead.visits or unsure) and (searched or chance >= DOUBTFUL)
        return Ask(asking, chance >= LIKELY) if may_ask and in_view and near and pays else None

    def _looks_again(self, can: bool) -> bool:
        said_yes = any(answer.lean > 0 for answer in self._history.answers)
        self._second_looks += not self._history.talk()[0]
        return can and said_yes and self._second_looks <= _SECOND_LOOKS

    def _best_there_is(self, chances: dict[Lead, float]) -> Found | None:
        self._lead = best_there_is(chances)
        return Found(self._stop(self._lead, close=True), sure=False) if self._lead else None

    def _stop(self, lead: Lead, *, close: bool = False) -> Pose:
        if close:
            node = stopping_node(self._chart, lead, self._pose.point, close=True)
        else:
            node = self._prospects.nodes[self._prospects.leads.index(lead)]
        return self._chart.goal_at(node, self._pose, facing=lead.point)

    def _peek(self, number: int) -> int:
        """A second look, or a place that a peek did not settle, takes it all the way."""
        node, due = self._prospects.nodes[number], self._prospects.is_due(number)
        point = self._chart.points[node]
        if not due or any(math.dist(point, other) < 1 for other in self._peeked):
            return int(node)
        self._peeked.append(point)
        peek = peeking_node(self._chart, node, self._pose.point)
        failed = any(math.dist(self._chart.points[peek], other) < 0.3 for other in self._failed)
        return int(node) if failed else peek

    def _visit(self, lead: Lead) -> Go:
        lead.visits, self._lead, self._aim = lead.visits + 1, lead, lead.point
        stood = [self._pose.point, *(ray.origin for ray in lead.rays if not ray.remembered)]
        tried = stood + self.memory.tried
        return self._go(viewing_node(self._chart, lead, self._pose.point, away_from=tried))

    def _go(self, node: int) -> Go:
        goal = self._chart.goal_at(node, self._pose, facing=self._aim)
        self.memory.tried.append(goal.point)
        routes = self._chart.routes_from(self._pose.point)
        self.reasons.sets_off = float(routes.set_off(np.array([node]))[0])
        return Go(goal)
