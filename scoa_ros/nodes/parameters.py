"""Every node's parameters. They share one file, so a name means the same to all."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.pose import Pose
from scoa_ros.search.limits import DEFAULT_RADIUS, DEFAULT_TIME_LIMIT, MAX_FAILED_GOALS
from scoa_ros.settings import checked, read_yaml, setting

T = TypeVar("T")
MAX_CAMERAS = 8


@dataclass(frozen=True)
class Base:
    odom_topic: str = setting("odom", "Odometry.")
    odom_frame: str = setting("", "By default, the one that the odometry names.")
    base_frame: str = setting("", "By default, the one that the odometry names.")
    stale_after: float = setting(2.0, "Seconds of silence that stop the robot.", 0.5, 60.0)


@dataclass(frozen=True)
class Pretrained:
    models: str = setting("", "A folder of pretrained models, instead of downloading them.")


@dataclass(frozen=True)
class Lidar:
    scan_topic: str = setting("scan", "LaserScan, for the range of sightings.")


class Lens(NamedTuple):
    """The topics of one camera, and its frame if that is given."""

    image: str
    info: str
    depth: str
    frame: str


@dataclass(frozen=True)
class Cameras:
    image_topic: str = setting("camera/image_raw", "Image or CompressedImage. A rig's: a,b,c.")
    camera_info_topic: str = setting("", "By default, the one beside each image_topic.")
    depth_topic: str = setting("", "Depth registered to each image, if there is any.")
    camera_frame: str = setting("", "By default, the one that each image names.")
    fov_deg: float = setting(
        0.0, "Instead of a calibration: up to 170 across, or 360 for equirectangular.", 0.0, 360.0
    )

    def __post_init__(self) -> None:
        if 170 < self.fov_deg < 360:
            raise ScoaError(f"fov_deg is {self.fov_deg:g}. Make it at most 170, or 360.")
        if not 0 < len(self.lenses) <= MAX_CAMERAS:
            raise ScoaError(f"Name 1 to {MAX_CAMERAS} topics in image_topic.")

    @property
    def lenses(self) -> list[Lens]:
        names = "image_topic", "camera_info_topic", "depth_topic", "camera_frame"
        lists = [getattr(self, name).replace(",", " ").split() for name in names]
        for name, entries in zip(names, lists, strict=True):
            if entries and len(entries) != len(lists[0]):
                raise ScoaError(f"Give one {name} for each image_topic, or none.")
        beside = partial(re.sub, "[^/]*(/compressed)?$", "camera_info", count=1)
        return [
            Lens(image, info or beside(image), depth, frame)
            for image, info, depth, frame in zip_longest(*lists, fillvalue="")
        ]


@dataclass(frozen=True)
class Map:
    costmap_topic: str = setting(
        "global_costmap/costmap", "Nav2's global costmap, published whole."
    )
    map_frame: str = setting("", "Of goals. By default, the one that the costmap names.")


@dataclass(frozen=True)
class Output:
    out: str = setting("~/.ros/scoa", "Where the record and report of each search go.")


@dataclass(frozen=True)
class Panorama(Base, Cameras, Lidar, Pretrained):
    threads: int = setting(0, "For the detector. 0 leaves Nav2 one core in four.", 0, 256)
    precision: str = setting(
        "int8", "Of the detector. `float` uses CUDA if it is there.", "int8", "float"
    )


@dataclass(frozen=True)
class Policy(Base, Map, Output, Pretrained):
    policy: str = setting("robot", "`paper` needs a checkpoint, and is slow.", "robot", "paper")
    checkpoint: str = setting("", "Weights from `scoa train`, instead of the shipped ones.")
    radius: float = setting(DEFAULT_RADIUS, "Metres from the start that it may go.", 1.0, 200.0)
    time_limit: float = setting(DEFAULT_TIME_LIMIT, "Seconds that a search may take.", 1.0, 86400.0)
    memory: str = setting("houses", "The folder of house memories, within `out`; or `none`.")
    earshot: float = setting(6.0, "Metres from the start within which a person hears.", 0.0, 1000.0)
    battery_topic: str = setting("battery_state", "BatteryState, if the robot has it.")
    low_battery: float = setting(0.15, "The charge below which it returns.", 0.0, 1.0)
    max_failed_goals: int = setting(MAX_FAILED_GOALS, "In a row, that end a search.", 1, 10**6)


@dataclass(frozen=True)
class Speech(Pretrained):
    speak: bool = setting(True, "Whether to say questions and results aloud.")
    listen: bool = setting(True, "Whether to use the microphone during a search.")
    recognizer: str = setting(
        "vosk", "Whisper also serves if Vosk has no model.", "vosk", "whisper"
    )
    spoken_requests: bool = setting(False, 'Whether "Robot, find my keys" starts a search.')
    reply_timeout: float = setting(10.0, "Seconds to wait for a reply.", 0.1, 60.0)


@dataclass(frozen=True)
class Generated:
    house: int = setting(0, "The seed of the generated house.", 0, 2**31 - 1)
    hidden: str = setting("", "What the simulated person is asked about. By default, any target.")
    person: bool = setting(True, "Whether a simulated person answers, in a generated house.")


@dataclass(frozen=True)
class Simulator(Generated):
    pace: float = setting(0.0, "Times real time for moves; 0 is as fast as can be.", 0.0, 100.0)
    nav2: bool = setting(False, "Whether the real Nav2 drives the base, by cmd_vel.")
    known_map: bool = setting(False, "Whether the map is whole from the start.")


@dataclass(frozen=True)
class Gazebo(Generated):
    world: str = setting("", "A world file, instead of a generated house.")
    start: str = setting("0,0,0", "The robot's X,Y,YAW in that world.")


@dataclass(frozen=True)
class Recorder(Base, Lidar, Map, Output):
    record: bool = setting(False, "Whether each search also leaves a rosbag in `out`.")


@dataclass(frozen=True)
class Player:
    bag: str = setting("", "The rosbag to play.")
    bag_image_topic: str = setting("", "Which camera, if the bag has several.")
    bag_fov_deg: float = setting(
        0.0, "Its field of view, if the bag has no calibration.", 0.0, 170.0
    )


ON_A_ROBOT = {"panorama": Panorama, "policy": Policy, "speech": Speech, "recorder": Recorder}
NODES = ON_A_ROBOT | {"simulator": Simulator, "gazebo": Gazebo, "player": Player}


def of_node(kind: type[T], given: Mapping[str, Any], *, source: str) -> T:
    """Other nodes' parameters are passed over, and a name that no node has is an error."""
    own = {field.name for field in fields(kind)}  # type: ignore[arg-type]
    others = {field.name for node in NODES.values() for field in fields(node)} - own
    return checked(kind, {k: v for k, v in given.items() if k not in others}, source=source)


def of_all(given: Mapping[str, Any], *, source: str) -> dict[str, Any]:
    """The same names, each with its checked value."""
    values: dict[str, Any] = {}
    for kind in NODES.values():
        values |= asdict(of_node(kind, given, source=source))
    return {name: values[name] for name in given}


def read_file(path: Path) -> dict[str, Any]:
    """Our nodes' parameters in a ROS parameter file, which may hold other nodes' too."""
    ours = {"**", *(f"scoa_{name}" for name in NODES)}
    sections = [
        section.get("ros__parameters") if isinstance(section, dict) else None
        for name, section in read_yaml(path).items()
        if str(name).rpartition("/")[2] in ours
    ]
    given: dict[str, Any] = {}
    for section in sections or [None]:
        if not isinstance(section, dict):
            raise ScoaError(
                f"{path} is not laid out as config/params.yaml is. Put the parameters under "
                "`/**:` and, indented below that, `ros__parameters:`."
            )
        for name, value in section.items():
            if name in given and given[name] != value:
                raise ScoaError(f"{path} gives {name} two values. Set it once, under `/**:`.")
            given[name] = value
    given.pop("use_sim_time", None)
    return of_all(given, source=str(path))


def of_launch(words: Mapping[str, str]) -> dict[str, Any]:
    """The parameters that launch arguments give, over those of their `params_file`."""
    texts = {f.name for kind in NODES.values() for f in fields(kind) if type(f.default) is str}
    given = {name: word for name, word in words.items() if word}
    file = given.pop("params_file", "")
    values = read_file(Path(file).expanduser()) if file else {}
    for name, word in given.items():
        with suppress(yaml.YAMLError):
            values[name] = word  # What YAML cannot read is refused below, by name.
            values[name] = word if name in texts else yaml.safe_load(word)
    return of_all(values, source="The launch command")


def in_namespace(name: str) -> list[str]:
    """The ROS arguments that put a node there."""
    if not re.fullmatch(r"/|(/[A-Za-z_]\w*)+", namespace := "/" + name.strip("/"), re.ASCII):
        raise ScoaError(f"{namespace!r} is no ROS namespace. Give one such as /robot1.")
    return ["--ros-args", "-r", f"__ns:={namespace}"]


def pose_in(text: str) -> Pose:
    try:
        if math.isfinite(sum(pose := Pose(*map(float, text.split(","))))):
            return pose
    except (TypeError, ValueError):
        pass
    raise ScoaError(f"The start {text!r} is not X,Y,YAW in metres and radians, such as 2,-1,1.57.")
