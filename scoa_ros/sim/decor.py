"""The building as meshes: walls, floors, ceilings, door frames, windows, pictures and rugs."""

import colorsys
from collections.abc import Iterator

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Image
from scoa_ros.sim.floorplan import DOOR_HEIGHT, WALL_HEIGHT, Box, Room
from scoa_ros.sim.furniture import TEXTURE_SIZE, Mesh
from scoa_ros.sim.house import House

_SQUARE = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]], float)
_TILED = {"bathroom", "kitchen", "utility room"}


def building(house: House, rng: np.random.Generator) -> Iterator[Mesh]:
    trim = _plain(_colour(rng, 0.3, (0.5, 1)), rng)
    yield _block(house.plan.outline, WALL_HEIGHT, WALL_HEIGHT + 0.1, _plain(np.full(3, 0.95), rng))
    for room in house.plan.rooms:
        paint = _plain(_colour(rng, 0.3, (0.7, 0.95)), rng)
        if room.kind == "bathroom":
            paint = _tiles(rng)
        floor = _tiles(rng) if room.kind in _TILED else _planks(rng)
        yield _block(room.box, -0.1, 0, floor, repeat=1.6)
        for wall in house.plan.walls_of(room):
            yield _block(wall, 0, WALL_HEIGHT, paint, repeat=1.6)
            if (inner := _within(wall.grown(0.012), room.box)).area > 0:
                yield _block(inner, 0, 0.09, trim)
            yield from _hanging(wall, room, house, rng)
        for door in house.plan.doors:
            if door.overlaps(room.box):
                yield _block(_within(door, room.box), DOOR_HEIGHT, WALL_HEIGHT, paint, repeat=1.6)
        if room.kind not in {*_TILED, "corridor"} and rng.random() < 0.5:
            rug = room.floor.grown(-0.28 * room.floor.size.min())
            yield _block(rug, 0, 0.005, _pattern(rng))
    for door in house.plan.doors:
        axis, frame = int(door.size.argmax()), door.grown(0.03)
        yield _block(frame.split(axis, door[axis] + 0.02)[0], 0, DOOR_HEIGHT, trim)
        yield _block(frame.split(axis, door[axis + 2] - 0.02)[1], 0, DOOR_HEIGHT, trim)
        yield _block(frame, DOOR_HEIGHT - 0.02, DOOR_HEIGHT + 0.05, trim)


def _hanging(wall: Box, room: Room, house: House, rng: np.random.Generator) -> Iterator[Mesh]:
    """A window in an outside wall or a picture on an inside one, where there is room."""
    axis = int(wall.size.argmax())
    outside = any(wall[side] == house.plan.outline[side] for side in (1 - axis, 3 - axis))
    width = rng.uniform(0.9, 1.6) if outside else rng.uniform(0.5, 1.0)
    if wall.size[axis] < width + 0.8 or rng.random() < 0.4:
        return
    start = rng.uniform(wall[axis] + 0.4, wall[axis + 2] - 0.4 - width)
    box = _within(wall.grown(0.018), room.box.grown(-0.01))
    box = box.split(axis, start)[1].split(axis, start + width)[0]
    if not any(t.top > 1.2 and t.footprint.overlaps(box.grown(0.1)) for t in house.things):
        if outside:
            yield _block(box, 1.0, 2.1, _window(rng))
        else:
            yield _block(box, 1.3, 1.3 + 0.7 * width, _pattern(rng))


def _within(box: Box, limit: Box) -> Box:
    return Box.around(limit.nearest(box.corners))


def _block(box: Box, bottom: float, top: float, texture: Image, repeat: float = 0) -> Mesh:
    """A cuboid whose texture repeats every `repeat` metres, or else fills each side."""
    low, size = np.array([box.x0, box.y0, bottom]), np.array([*box.size, top - bottom])
    sides = [(axis, end) for axis in range(3) for end in (0, 1)]
    corners = [low + np.insert(_SQUARE, axis, end, axis=-1) * size for axis, end in sides]
    uv = [
        np.delete(side, axis, axis=-1) / repeat if repeat else _SQUARE * 0.999
        for side, (axis, _) in zip(corners, sides, strict=True)
    ]
    normals = np.broadcast_to(np.eye(3).repeat(4, axis=0)[:, None], (12, 3, 3))
    plain = np.ones((12, 3)), np.zeros(12, int)
    return Mesh(np.concatenate(corners), normals, np.concatenate(uv), *plain, texture[None])


def _colour(rng: np.random.Generator, saturation: float, value: tuple[float, float]) -> Floats:
    hue = rng.random()
    return np.array(colorsys.hsv_to_rgb(hue, saturation * rng.random() ** 2, rng.uniform(*value)))


def _noise(rng: np.random.Generator, rows: int, columns: int) -> Floats:
    coarse = rng.normal(size=(rows, columns)).astype(np.float32)
    return cv2.resize(coarse, (TEXTURE_SIZE,) * 2, interpolation=cv2.INTER_CUBIC)[..., None]


def _texture(colours: Floats) -> Image:
    return np.asarray(np.clip(colours * 255, 0, 255), np.uint8)


def _plain(colour: Floats, rng: np.random.Generator) -> Image:
    return _texture(colour * (1 + 0.008 * _noise(rng, 64, 64)))


def _tiles(rng: np.random.Generator) -> Image:
    colours = _colour(rng, 0.35, (0.5, 0.9)) * (1 + 0.015 * _noise(rng, 16, 16))
    grout = np.arange(TEXTURE_SIZE) % rng.choice([32, 64]) < 2
    colours[grout[:, None] | grout] *= 0.8
    return _texture(colours)


def _planks(rng: np.random.Generator) -> Image:
    hsv = rng.uniform(0.06, 0.1), rng.uniform(0.2, 0.6), rng.uniform(0.4, 0.85)
    boards = rng.normal(size=16).repeat(TEXTURE_SIZE // 16)[:, None, None]
    grain = 1 + 0.06 * boards + 0.04 * _noise(rng, 96, 5)
    return _texture(np.array(colorsys.hsv_to_rgb(*hsv)) * grain)


def _pattern(rng: np.random.Generator) -> Image:
    palette = np.array([_colour(rng, 0.9, (0.3, 0.9)) for _ in range(4)])
    colours = palette[np.digitize(_noise(rng, 6, 6)[..., 0], (-0.7, 0, 0.7))]
    return _framed(colours, palette[0] * 0.4)


def _window(rng: np.random.Generator) -> Image:
    height = np.linspace(1, 0, TEXTURE_SIZE)[:, None, None] + 0.08 * _noise(rng, 12, 12)
    colours = np.where(height > 0.3, (0.75, 0.88, 1.0), (0.4, 0.6, 0.35))
    colours[:, 124:132] = 0.97
    return _framed(colours, np.full(3, 0.97))


def _framed(colours: Floats, frame: Floats) -> Image:
    colours[:12] = colours[-12:] = colours[:, :12] = colours[:, -12:] = frame
    return _texture(colours)
