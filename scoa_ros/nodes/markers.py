"""A search so far, drawn for RViz."""

from collections.abc import Iterable

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from scoa_ros.geometry.pose import direction
from scoa_ros.mapping.leads import Ray
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.search.decisions import Ask
from scoa_ros.search.record import Run

_COLOURS = {
    "memory": (0.2, 0.45, 0.9),
    "candidates": (0.1, 0.75, 0.4),
    "leads": (0.95, 0.2, 0.6),
    "sightings": (1.0, 1.0, 1.0),
    "stairs": (0.9, 0.1, 0.1),
    "question": (1.0, 0.7, 0.0),
    "route": (0.1, 0.45, 0.8),
}


class _Drawing:
    """It replaces all that was drawn before. With no stamps, it suits any clock."""

    def __init__(self, frame: str) -> None:
        self._header = Header(frame_id=frame)
        self.drawn = [Marker(header=self._header, action=Marker.DELETEALL)]

    def __call__(
        self, group: str, kind: int, size: float, points: Iterable[Iterable[float]], text: str = ""
    ) -> None:
        marker = Marker(header=self._header, ns=group, id=len(self.drawn), type=kind, text=text)
        marker.color = ColorRGBA(**dict(zip("rgb", _COLOURS[group], strict=True)), a=0.9)
        marker.scale = Vector3(x=size / 2 if kind == Marker.ARROW else size, y=size, z=size)
        places = [Point(x=float(x), y=float(y), z=0.1) for x, y in points]
        if kind in (Marker.SPHERE, Marker.TEXT_VIEW_FACING):
            marker.pose.position = places[0]
        else:
            marker.points = places
        self.drawn += [marker] if places else []


def route_markers(route: list[list[float]], frame: str) -> MarkerArray:
    (draw := _Drawing(frame))("route", Marker.LINE_STRIP, 0.08, route)
    return MarkerArray(markers=draw.drawn)


def markers(run: Run, frame: str) -> MarkerArray:
    draw = _Drawing(frame)
    seen, step = run.panoramas[-1], run.steps[-1]
    draw("memory", Marker.SPHERE_LIST, 0.2, [there.pose.point for there in run.panoramas])
    draw("stairs", Marker.CUBE_LIST, 0.25, Stairs(run.panoramas).points)
    for x, y, _, belief in step.reasons.places:
        draw("candidates", Marker.SPHERE, 0.08 + 0.6 * belief**0.5, [(x, y)])
    for x, y, chance in step.reasons.leads:
        draw("leads", Marker.SPHERE, 0.1 + 0.4 * chance, [(x, y)])
    for sighting in (sighting for sighting in seen.sightings if sighting.believed):
        ray = Ray(sighting, seen)
        point = ray.likeliest
        draw("sightings", Marker.LINE_STRIP, 0.02, [ray.origin, point])
        draw("sightings", Marker.TEXT_VIEW_FACING, 0.3, [point], sighting.label)
    unanswered = sum(isinstance(s.decision, Ask) for s in run.steps) > len(run.questions)
    if unanswered and isinstance(step.decision, Ask):
        question = step.decision.question
        tip = question.pose.point + 1.5 * direction(question.bearing)
        draw("question", Marker.ARROW, 0.2, [question.pose.point, tip] * question.points)
        draw("question", Marker.TEXT_VIEW_FACING, 0.3, [tip], question.text)
    return MarkerArray(markers=draw.drawn)
