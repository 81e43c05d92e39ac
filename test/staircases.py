"""Rendered rooms with a flight of stairs, up or down."""

import math
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from scoa_ros.geometry.camera import Frame
from scoa_ros.geometry.pose import Pose, angle_of
from scoa_ros.mapping.stairs import Stairs
from scoa_ros.perception.observing import observe
from scoa_ros.sim import decor, renderer
from scoa_ros.sim.body import Body
from scoa_ros.sim.floorplan import Box
from scoa_ros.sim.house import House
from scoa_ros.sim.optics import USUAL

TREAD, RISE, STEPS = 0.26, 0.18, 9


def turn_beside_stairs(seed, *, up, depth=False):
    """The frames of a turn, the robot's body, and the middle of the nearest step's edge."""
    house, rng = House.generate(seed), np.random.default_rng(seed)
    room = max(house.plan.rooms, key=lambda room: room.box.size.min()).box
    house = replace(house, things=[t for t in house.things if not t.footprint.overlaps(room)])
    x1, y0 = room.x1 - 0.1, room.y0 + 0.1
    well = Box(x1 - STEPS * TREAD, y0, x1, y0 + 1.0)
    wood, paint = decor._planks(rng), decor._plain(np.full(3, 0.85), rng)

    def block(x0, y0, x1, y1, bottom, top, texture):
        return decor._block(Box(x0, y0, x1, y1), bottom, top, texture, 1.6)

    def building(house, rng):
        for part in decor.building(house, rng):
            low, high = part.triangles.min(axis=(0, 1)), part.triangles.max(axis=(0, 1))
            if up or high[2] > 0.01 or not Box(*low[:2], *high[:2]).overlaps(well):
                yield part
            elif high[2] <= 0:
                yield block(room.x0, room.y0, well.x0, room.y1, -0.1, 0, part.textures[0])
                yield block(well.x0, well.y1, room.x1, room.y1, -3, 0, part.textures[0])
                yield block(room.x0, room.y0, room.x1, well.y0, -3, 0, paint)
                yield block(well.x1, room.y0, room.x1, room.y1, -3, 0, paint)
        for step in range(STEPS):
            x, top = well.x0 + step * TREAD, (step + 1) * RISE * (1 if up else -1)
            yield block(x, well.y0, x + TREAD, well.y1, -3, top - 0.03, paint)
            yield block(x - 0.02, well.y0, x + TREAD, well.y1, top - 0.03, top, wood)
            yield block(x + 0.1, well.y1 - 0.04, x + 0.14, well.y1, top, max(top, 0) + 0.9, wood)

    edge = np.array([well.x0, well.centre[1]])
    stand = np.array(
        [max(edge[0] - rng.uniform(1, 2.5), room.x0 + 0.4), y0 + rng.uniform(0.5, 2.5)]
    )
    body = Body(house, Pose.at(stand, angle_of(edge - stand) + rng.uniform(0, math.tau)), rng)
    with patch.object(renderer, "building", building):
        drawing, frames = renderer.Renderer(house), []
    for _ in range(6):
        body.turn(math.tau / 6)
        image, depths, _ = drawing.render(USUAL.camera, body.pose.matrix @ USUAL.base_from_optical)
        placed = body.odometry.matrix @ USUAL.base_from_optical
        frames.append(Frame(image, USUAL.camera, placed, depths if depth else None))
    return frames, body, edge


def kept_away(detector, seed, **kind):
    frames, body, edge = turn_beside_stairs(seed, **kind)
    seen = observe(detector, frames, ["mug"], base=body.odometry, scan=None)
    return bool(Stairs([seen.placed(body.map_from_odom)]).too_near(edge, start=body.pose.point))
