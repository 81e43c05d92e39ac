"""Pictures of a house, by casting a ray through each pixel. No OpenGL and no GPU."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from scoa_ros.arrays import Floats, Image, Ints
from scoa_ros.geometry.camera import Camera
from scoa_ros.sim.decor import building
from scoa_ros.sim.furnishing import Thing
from scoa_ros.sim.furniture import TEXTURE_SIZE, Mesh, mesh
from scoa_ros.sim.house import House


class Renderer:
    def __init__(self, house: House) -> None:
        rng = np.random.default_rng([house.seed, 1])
        meshes = [_placed(thing) for thing in house.things] + list(building(house, rng))
        self._owner = np.arange(len(meshes)).repeat([len(part.triangles) for part in meshes])
        self._scene = EmbreeScene(robust=True)
        TriangleMesh(self._scene, np.concatenate([m.triangles for m in meshes], dtype=np.float32))

        white = np.full((1, TEXTURE_SIZE, TEXTURE_SIZE, 3), 255, np.uint8)
        self._texels = np.concatenate([white] + [m.textures for m in meshes]).reshape(-1, 3)
        first = np.cumsum([1] + [len(m.textures) for m in meshes])[self._owner]
        texture_of = np.concatenate([m.texture_of for m in meshes])
        self._first_texel = np.where(texture_of < 0, 0, first + texture_of) * TEXTURE_SIZE**2
        self._colours = np.concatenate([m.colours for m in meshes], dtype=np.float32)
        corners = [np.concatenate([m.normals, m.uv], axis=-1) for m in meshes]
        self._corners = np.concatenate(corners, dtype=np.float32)

        # One ceiling lamp a room, and soft shadows on the floor, looked up by position.
        floor = house.paint([thing.footprint for thing in house.things if thing.elevation < 0.3])
        self._floor = floor
        self._shadow = 0.45 * cv2.GaussianBlur(floor.cells.astype(np.float32), (0, 0), 2).ravel()
        self._room = np.zeros(floor.cells.size, np.intp)
        lamps, tints = [], []
        for number, room in enumerate(house.plan.rooms):
            self._room[house.paint([room.box.grown(-0.025)]).cells.ravel() > 0] = number
            lamps.append([*room.box.centre + rng.uniform(-0.2, 0.2, 2) * room.box.size, 2.1])
            warmth = rng.uniform(-0.03, 0.1)
            tints.append(rng.uniform(0.8, 1.15) * np.array([1 + warmth / 2, 1, 1 - warmth]))
        self._lamps, self._tints = np.float32(lamps), np.float32(tints)  # type: ignore[arg-type]

    def render(self, camera: Camera, world_from_optical: Floats) -> tuple[Image, Floats, Ints]:
        """The picture, its depth along the optical axis, and per pixel an index into
        `house.things`, which is past their end for the building itself."""
        pose = world_from_optical.astype(np.float32)
        optical = _unit_rays(camera)
        rays = optical @ pose[:3, :3].T
        hits = self._scene.run(np.tile(pose[:3, 3], (len(rays), 1)), rays, output=1)
        face, distance = hits["primID"], np.minimum(hits["tfar"], 30)
        a, b = (np.where(face < 0, 0, hits[name]) for name in "uv")
        weights = np.stack([1 - a - b, a, b], axis=-1)
        surface = np.einsum("pc,pcf->fp", weights, self._corners.take(face, axis=0), order="C")

        u, v = (surface[3:] * TEXTURE_SIZE).astype(np.int32) % TEXTURE_SIZE
        texel = self._first_texel.take(face) + (TEXTURE_SIZE - 1 - v) * TEXTURE_SIZE + u
        colour = self._texels.take(texel, axis=0) * self._colours.take(face, axis=0)
        light, tint = self._light(pose[:3, 3:], np.ascontiguousarray(rays.T), distance, surface[:3])

        size = camera.height, camera.width
        depth = (distance * optical[:, 2]).reshape(size)
        # Darken what lies just behind something else, as ambient occlusion would.
        around = cv2.GaussianBlur(depth, (0, 0), 7)
        behind = np.clip(1.5 * (1 - around / depth), 0, 0.15).ravel()
        # No real surface is wholly black.
        picture = ((18 + 0.9 * colour) * tint * (light * (1 - behind))[:, None]).reshape(*size, 3)
        image = cv2.convertScaleAbs(cv2.GaussianBlur(picture, (3, 3), 0.6))
        return image, depth, self._owner.take(face).reshape(size)

    def _light(
        self, eye: Floats, rays: Floats, distance: Floats, normals: Floats
    ) -> tuple[Floats, Floats]:
        """Brightness and the lamp's colour at each hit. Vectors have xyz on their first axis."""
        points = eye + rays * distance
        floor = self._floor
        column, row = ((points[:2] - floor.origin.x) / floor.resolution).astype(np.int32)
        cell = row * floor.cells.shape[1] + column
        room = self._room.take(cell, mode="clip")
        facing = (normals * rays).sum(axis=0)
        scale = -np.sign(facing) / np.sqrt((normals * normals).sum(axis=0) + 1e-9)
        to_lamp = self._lamps.T.take(room, axis=1) - points
        squared = (to_lamp * to_lamp).sum(axis=0)
        lit = np.maximum((normals * to_lamp).sum(axis=0) * scale / np.sqrt(squared), 0)
        light = 0.42 - 0.26 * facing * scale + 0.5 * lit / (1 + squared / 20)
        light *= 1 - self._shadow.take(cell, mode="clip") * (points[2] < 0.02)
        return light, self._tints.take(room, axis=0)


@cache
def _unit_rays(camera: Camera) -> Floats:
    rays = camera.rays().reshape(-1, 3)
    return np.asarray(rays / np.linalg.norm(rays, axis=1, keepdims=True), np.float32)


def _placed(thing: Thing) -> Mesh:
    model, turn = mesh(thing.model), thing.pose.matrix[:3, :3].T.astype(np.float32)

    def turned(vectors: Floats) -> Floats:
        return (vectors.reshape(-1, 3) @ turn).reshape(vectors.shape)

    triangles = turned(model.triangles) + np.append(thing.pose.point, thing.elevation)
    return replace(model, triangles=triangles, normals=turned(model.normals))
