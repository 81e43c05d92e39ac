"""Furniture models as arrays: in metres, z up, facing +x, standing on the origin."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np
from tqdm import tqdm

from scoa_ros.arrays import Floats, Image, Ints
from scoa_ros.files import cached
from scoa_ros.sim.catalogue import entry, kinds

LIDAR_HEIGHT = 0.2
TEXTURE_SIZE = 256


@dataclass(frozen=True)
class Mesh:
    triangles: Floats
    """Faces x corners x xyz; `normals` and `uv` are per corner too."""
    normals: Floats
    uv: Floats
    colours: Floats
    """RGB in [0, 1] per face, which multiplies the face's texture."""
    texture_of: Ints
    """Per face, an index into `textures`, or -1 for none."""
    textures: Image


@dataclass(frozen=True)
class Shape:
    size: Floats
    """Depth, width and height."""
    outline: Floats
    """The line segments that a lidar sees of it when it stands on the floor."""


@cache
def mesh(model: str) -> Mesh:
    with np.load(_file(model)) as arrays:
        return Mesh(**{name: arrays[name] for name in Mesh.__annotations__})


@cache
def shape(model: str) -> Shape:
    with np.load(_file(model)) as arrays:
        return Shape(arrays["size"], arrays["outline"])


def _file(model: str) -> Path:
    return cached("furniture-1", _convert_all) / f"{model}.npz"


def _convert_all(folder: Path) -> None:
    models = [model for kind in kinds().values() for model in kind.train + kind.report]
    entry(models[0])  # Downloads before the progress bar opens.
    for model in tqdm(models, desc="Preparing furniture", unit="model"):
        path = folder / f"{model}.npz"
        path.parent.mkdir(exist_ok=True)
        _convert(model, path)


def _convert(model: str, path: Path) -> None:
    import trimesh

    archive, fields = entry(model)
    obj = PurePosixPath(fields["model"].lstrip("/"))
    beside = {
        PurePosixPath(name).name: archive.read(name)
        for name in archive.namelist()
        if PurePosixPath(name).parent == obj.parent
    }
    scene = trimesh.load_scene(archive.open(str(obj)), "obj", resolver=beside, process=False)
    triangles, normals, uv, colours, texture_of = [], [], [], [], []
    textures: list[Image] = []
    for part in scene.geometry.values():
        material = getattr(part.visual, "material", trimesh.visual.material.SimpleMaterial())
        if float(np.ravel(material.kwargs.get("d", 1))[0]) < 0.5:
            continue  # Clear glass: the renderer has no transparency.
        count = len(part.faces)
        textured = material.image is not None and getattr(part.visual, "uv", None) is not None
        if textured:
            textures.append(np.array(material.image.convert("RGB").resize((TEXTURE_SIZE,) * 2)))
        triangles.append(part.triangles)
        normals.append(part.vertex_normals[part.faces])
        uv.append(part.visual.uv[part.faces] if textured else np.zeros((count, 3, 2)))
        colours.append(np.tile(np.ones(3) if textured else material.diffuse[:3] / 255, (count, 1)))
        texture_of.append(np.full(count, len(textures) - 1 if textured else -1))

    # Sweet Home 3D has y up and z to the front, and stretches a model to its catalogue size.
    rotation = np.array(fields.get("modelrotation", "1 0 0 0 1 0 0 0 1").split(), float)
    upright = rotation.reshape(3, 3)[[2, 0, 1]].T
    size = np.array([float(fields[side]) for side in ("depth", "width", "height")]) / 100
    corners = np.concatenate(triangles) @ upright
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners = ((corners - low) / (high - low) - (0.5, 0.5, 0)) * size
    solid = trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners), process=False)
    outline = trimesh.intersections.mesh_plane(solid, (0, 0, 1), (0, 0, LIDAR_HEIGHT))[..., :2]
    np.savez(
        path,
        size=size,
        outline=np.unique(outline.round(2), axis=0),
        triangles=corners.astype(np.float32),
        normals=(np.concatenate(normals) @ upright).astype(np.float16),
        uv=np.nan_to_num(np.concatenate(uv)).clip(-1e4, 1e4).astype(np.float32),
        colours=np.concatenate(colours).astype(np.float16),
        texture_of=np.concatenate(texture_of).astype(np.int16),
        textures=np.array(textures, np.uint8).reshape(-1, TEXTURE_SIZE, TEXTURE_SIZE, 3),
    )
