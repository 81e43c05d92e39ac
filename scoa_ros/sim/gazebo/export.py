"""A generated house as a Gazebo world, from the very meshes that the built-in simulator draws."""

from functools import partial
from pathlib import Path
from xml.etree import ElementTree as Xml

import jinja2
import numpy as np
from PIL import Image

from scoa_ros.files import cached, shipped
from scoa_ros.sim.decor import building
from scoa_ros.sim.floorplan import WALL_HEIGHT
from scoa_ros.sim.furniture import Mesh, mesh
from scoa_ros.sim.house import House


def world_of(house: House, folder: Path) -> Xml.Element:
    _write(list(building(house, np.random.default_rng([house.seed, 1]))), folder)
    models = {
        name: cached(f"gazebo-furniture-1/{name}", partial(_write_model, name)) / "mesh.obj"
        for name in {thing.model for thing in house.things}
    }
    template = jinja2.Template(shipped("config/gazebo/house.sdf").read_text(), autoescape=True)
    names = {"models": models, "building": folder / "mesh.obj", "height": WALL_HEIGHT}
    return Xml.fromstring(template.render(house=house, **names))


def _write_model(name: str, folder: Path) -> None:
    _write([mesh(name)], folder)


def _write(meshes: list[Mesh], folder: Path) -> None:
    import trimesh

    scene = trimesh.Scene()
    for part in meshes:
        looks = np.column_stack([part.texture_of, part.colours])
        kinds, kind_of = np.unique(looks, axis=0, return_inverse=True)
        for number, (texture, *colour) in enumerate(kinds.tolist()):
            faces = kind_of.ravel() == number
            corners, uv = part.triangles[faces], part.uv[faces]
            # Gazebo draws one side of a face, and the models do not agree on which.
            corners, uv = (np.concatenate([a, a[:, ::-1]]) for a in (corners, uv))
            material = trimesh.visual.material.SimpleMaterial(
                image=Image.fromarray(part.textures[int(texture)]) if texture >= 0 else None,
                diffuse=np.array(colour),
                ambient=np.array(colour),
                specular=np.zeros(3),
                name=f"look{len(scene.geometry)}",
            )
            visual = trimesh.visual.TextureVisuals(uv.reshape(-1, 2), material)
            solid = trimesh.Trimesh(
                **trimesh.triangles.to_kwargs(corners), visual=visual, process=False
            )
            scene.add_geometry(solid)
    scene.export(folder / "mesh.obj", include_normals=True, digits=4)
