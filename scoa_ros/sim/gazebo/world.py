"""A world file, for Gazebo Classic or today's Gazebo, made ready to run with our robot in it."""

import os
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree as Xml

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped
from scoa_ros.geometry.pose import Pose
from scoa_ros.perception.vocabulary import clean_name
from scoa_ros.sim.episode import Episode
from scoa_ros.sim.gazebo.export import world_of
from scoa_ros.sim.house import House

STEP = 0.01
"""Seconds of physics."""
MAX_BYTES = 50_000_000
_SYSTEMS = {
    "physics": "Physics",
    "user-commands": "UserCommands",
    "scene-broadcaster": "SceneBroadcaster",
    "contact": "Contact",
    "sensors": "Sensors",
}
_FLOOR = "<geometry><plane><normal>0 0 1</normal><size>200 200</size></plane></geometry>"
_STOCK = {
    "groundplane": f"""<model name="ground_plane"><static>true</static><link name="link">
        <collision name="floor">{_FLOOR}</collision><visual name="floor">{_FLOOR}<material>
        <ambient>0.7 0.7 0.7 1</ambient><diffuse>0.7 0.7 0.7 1</diffuse></material></visual>
        </link></model>""",
    "sun": """<light name="sun" type="directional"><diffuse>0.8 0.8 0.8 1</diffuse>
        <direction>-0.5 0.2 -0.9</direction></light>""",
}
"""Two models that worlds expect Gazebo to download."""


def setting_of(
    world: str, start: Pose, house: int, hidden: str
) -> tuple[Path | House, Pose, Episode | None]:
    """Where the robot is and starts: in a world file if one is named, else in a generated house."""
    if world:
        return Path(world), start, None
    episode = Episode.generate(house, hidden and clean_name(hidden))
    return episode.house, episode.start, episode


def prepare(
    place: Path | House, start: Pose, folder: Path, *, real_time: bool
) -> tuple[Path, dict[str, str]]:
    """Writes the world into `folder`. Gives its file, and the variables that Gazebo needs."""
    file = place.expanduser().absolute() if isinstance(place, Path) else folder / "house"
    document = _read(file) if isinstance(place, Path) else world_of(place, folder)
    if (world := document.find("world")) is None:
        raise ScoaError(f"{file} holds no <world>. Give a .world or .sdf file that does.")
    known = os.environ.get("GZ_SIM_RESOURCE_PATH", "").split(os.pathsep)
    places = [file.parent / "models", file.parent.parent / "models", file.parent]
    places += [Path(name) for name in known if name]
    _resolve(world, places, folder, static=False)
    for element in [*world.findall("gui"), *world.findall("physics")]:
        world.remove(element)
    # Classic's plugins do not load, and a system that runs twice would step physics twice.
    for plugin in world.findall("plugin"):
        name = plugin.get("name", "")
        if "::systems::" not in name or name.rpartition(":")[2] in _SYSTEMS.values():
            world.remove(plugin)
    for library, name in _SYSTEMS.items():
        names = {"filename": f"gz-sim-{library}-system", "name": f"gz::sim::systems::{name}"}
        Xml.SubElement(world, "plugin", names)
    physics = Xml.SubElement(world, "physics", name="stepping", type="ode")
    Xml.SubElement(physics, "max_step_size").text = str(STEP)
    Xml.SubElement(physics, "real_time_factor").text = "1" if real_time else "0"
    robot = _read(shipped("config/gazebo/robot.sdf"))[0]
    Xml.SubElement(robot, "pose").text = f"{start.x} {start.y} 0.05 0 0 {start.yaw}"
    world.append(robot)
    Xml.ElementTree(document).write(made := folder / "world.sdf")
    path = os.pathsep.join(map(str, [folder, *places]))
    return made, {"GZ_SIM_RESOURCE_PATH": path, "SDF_PATH": path}


def _read(file: Path) -> Xml.Element:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise ScoaError(f"{file} is over 50 MB, so it is no SDF file. Check the path.")
        return Xml.fromstring(file.read_bytes().lstrip())
    except OSError as error:
        raise ScoaError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except Xml.ParseError as error:
        raise ScoaError(f"{file} is not valid XML: {error}. Correct it.") from error


def _resolve(parent: Xml.Element, places: list[Path], folder: Path, *, static: bool) -> None:
    """Finds every included model, without the network."""
    for model in parent.findall("model"):
        fixed = (model.findtext("static") or "").strip() in ("1", "true")
        _resolve(model, places, folder, static=static or fixed)
    for include in parent.findall("include"):
        uri = (include.findtext("uri") or "").strip()
        name = uri.removeprefix("model://").removeprefix("file://")
        found = next((place / name for place in places if (place / name).exists()), None)
        stock = _STOCK.get(
            "".join(filter(str.isalpha, uri.rpartition("/")[2].replace("%20", ""))).lower()
        )
        if not found and stock:
            parent.remove(include)
            parent.append(Xml.fromstring(stock))
        elif not found:
            raise ScoaError(
                f"The world includes {uri}, which is not on this computer. Put the model in "
                f"{places[1]} and include it as model://NAME."
            )
        else:
            # In Classic, what a static model includes is static too.
            if static and include.find("static") is None:
                Xml.SubElement(include, "static").text = "true"
            with suppress(ScoaError, ValueError):  # Gazebo reads much that is not quite XML.
                _mend(found, folder / found.name)


def _mend(model: Path, copy: Path) -> None:
    """Classic took inertias that no body can have. The copy, which is found first, has none."""
    if copy.exists() or not (model / "model.sdf").is_file():
        return
    document, mended = _read(model / "model.sdf"), False
    for inertial in document.iter("inertial"):
        for inertia in inertial.findall("inertia"):
            low, middle, high = sorted(float(inertia.findtext(f"i{a}{a}", "1")) for a in "xyz")
            if low < 0 or low + middle < high:
                inertial.remove(inertia)
                mended = True
    if mended:
        copy.mkdir()
        Xml.ElementTree(document).write(copy / "model.sdf")
        for part in model.iterdir():
            if part.name != "model.sdf":
                (copy / part.name).symlink_to(part)
