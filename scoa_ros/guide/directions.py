"""A route as short spoken steps. They name only landmarks that were seen along it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scoa_ros.arrays import Floats
from scoa_ros.geometry.pose import angle_of, length_of, wrap
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.lexicon import ROOMS, STEERED_BY, THINGS
from scoa_ros.guide.routes import TURN

MAX_WORDS = 60
_SEEN, _PACE, _STEEP, _WIGGLE = 0.5, 0.7, 0.25, 0.4
_MORE = "Ask me again from there."


@dataclass(frozen=True)
class _Leg:
    """Between two turns."""

    places: list[int]
    bearing: float
    metres: float
    climbs: int


def describe(atlas: Atlas, route: list[int], *, facing: float | None = None) -> list[str]:
    """`facing` is the way that the person faces, if that is known. Detail is left out until the
    steps fit `MAX_WORDS`; of a longer way, they give the first part."""
    if len(route) < 2:
        return ["You are there already."]
    opening: list[str] = []
    if facing is None:
        opening, route, facing = _orientation(atlas, route)
    legs = _legs(atlas, route)
    for detail in 2, 1, 0:
        steps = [*opening, *_steps(atlas, legs, facing, detail), _stop(atlas, legs[-1], detail)]
        if _words(steps) <= MAX_WORDS:
            return steps
    steps = [*opening, *_steps(atlas, legs, facing, 1)]
    while _words([*steps, _MORE]) > MAX_WORDS:
        steps.pop()
    return [*steps, _MORE]


def room_at(atlas: Atlas, place: int) -> str:
    """Or nothing, if that is unclear."""
    room = int(atlas.rooms[place, :-1].argmax())
    return ROOMS[room] if atlas.rooms[place, room] > _SEEN else ""


def spot(atlas: Atlas, place: int) -> str:
    """Such as "in the kitchen, next to the sink"."""
    room, thing = room_at(atlas, place), _best(atlas.near[place] * 1.5)
    return ", ".join(filter(None, [room and f"in the {room}", thing and f"next to the {thing}"]))


def _orientation(atlas: Atlas, route: list[int]) -> tuple[list[str], list[int], float]:
    """A landmark to face, what is left of the route from there, and the landmark's bearing."""
    bearings = np.arange(count := atlas.landmarks.shape[1]) * math.tau / count
    for number, place in enumerate(route[:-1]):
        onward = _legs(atlas, route[number:])[0].bearing
        marks = atlas.singled_out(np.full(count, place), bearings) * (atlas.landmarks[place] > 0)
        marks = (marks * (marks > _SEEN * 0.8))[:, : len(STEERED_BY)]
        if marks.any():
            liked = marks * (2 + np.cos(bearings - onward))[:, None]
            sector, thing = np.unravel_index(liked.argmax(), liked.shape)
            name = THINGS[thing]
            opening = (
                f"Go until you see the {name}, and face it." if number else f"Face the {name}."
            )
            return [opening], route[number:], float(bearings[sector])
    return ["Face the way that the map shows."], route, _legs(atlas, route)[0].bearing


def _legs(atlas: Atlas, route: list[int]) -> list[_Leg]:
    points = atlas.positions[route]
    spans = np.diff(points, axis=0)
    lengths = length_of(spans)
    climbs = np.sign(spans[:, 2]) * (np.abs(spans[:, 2]) > _STEEP * lengths)
    # A wiggle between places is no turn to a person who walks freely.
    flat = points[:, :2].astype(np.float32)
    corners = cv2.approxPolyDP(flat, _WIGGLE, closed=False)[:, 0]
    bends, firsts = (flat[:, None] == corners).all(axis=-1).any(axis=1), [0]
    for step in range(1, len(spans)):
        following = step + 1 + int(np.append(bends[step + 1 : -1], True).argmax())
        before, after = angle_of(points[[step, following]] - points[[firsts[-1], step]])
        if (bends[step] and abs(wrap(after - before)) > TURN) or climbs[step] != climbs[step - 1]:
            firsts.append(step)
    return [
        _Leg(
            route[a : b + 1], angle_of(points[b] - points[a]).item(), lengths[a:b].sum(), climbs[a]
        )
        for a, b in zip(firsts, [*firsts[1:], len(spans)], strict=True)
    ]


def _steps(atlas: Atlas, legs: list[_Leg], facing: float, detail: int) -> list[str]:
    steps, room, named = list[str](), room_at(atlas, legs[0].places[0]), set[str]()
    for leg in legs:
        turn, facing = _turn(wrap(leg.bearing - facing)), leg.bearing
        ahead = atlas.singled_out(np.array(leg.places[:-1]), np.full(len(leg.places) - 1, facing))
        ahead = np.minimum(ahead.max(axis=0), atlas.facing(leg.places[-1], facing))
        towards, entered = _best(ahead, but=named), room_at(atlas, leg.places[-1])
        parts = ["walk" if turn else "walk straight" + " ahead" * (not steps)]
        if leg.climbs:
            parts, towards = [f"go {'up' if leg.climbs > 0 else 'down'} the stairs"], ""
        elif detail > 1 and (passed := _passed(atlas, leg, but=named | {towards})):
            parts.append(f"past the {passed[0]} on your {passed[1]}")
            named.add(passed[0])
        if entered and entered != room:
            parts.append(f"into the {entered}")
        elif room and not entered and not leg.climbs and detail:
            parts.append(f"out of the {room}")
        elif room and not leg.climbs and leg.metres > 3 and detail > 1:
            parts.append(f"{'down' if room == 'hallway' else 'through'} the {room}")
        if towards and (detail > 1 or (detail and len(parts) == 1)):
            parts.append(f"towards the {towards}")
            named.add(towards)
        if len(parts) == 1 and not leg.climbs:
            paces = round(leg.metres / _PACE)
            parts.append("a few steps" if paces < 5 else f"about {paces} steps")
        room, text = entered, " and ".join(filter(None, [turn, " ".join(parts)]))
        steps.append(f"{text.capitalize()}.")
    return steps


def _passed(atlas: Atlas, leg: _Leg, but: set[str]) -> tuple[str, str] | None:
    """A landmark beside the middle of a leg, and its side."""
    for place in leg.places[1:-1]:
        for side, aside in ("left", math.pi / 2), ("right", -math.pi / 2):
            beside = atlas.facing(place, leg.bearing + aside) * (atlas.near[place] > 0.3)
            if thing := _best(beside - atlas.facing(place, leg.bearing - aside), but):
                return thing, side
    return None


def _stop(atlas: Atlas, last: _Leg, detail: int) -> str:
    where, ahead = spot(atlas, last.places[-1]), _best(atlas.facing(last.places[-1], last.bearing))
    if "next to" not in where and ahead:
        where = ", ".join(filter(None, [where, f"in front of the {ahead}"]))
    where = where or "there"
    return f"Stop {where if detail else where.partition(',')[0]}."


def _turn(angle: float) -> str:
    side, size = "left" if angle > 0 else "right", math.degrees(abs(angle))
    if size < 25:
        return ""
    return f"turn slightly {side}" if size < 55 else f"turn {side}" if size < 140 else "turn around"


def _best(sureness: Floats, but: frozenset[str] | set[str] = frozenset()) -> str:
    liked = sureness[: len(STEERED_BY)] * [thing not in but for thing in STEERED_BY]
    return STEERED_BY[int(liked.argmax())] if liked.max() > _SEEN else ""


def _words(steps: list[str]) -> int:
    return len(" ".join(steps).split())
