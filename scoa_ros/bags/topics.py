"""Which of a bag's topics are the camera, the odometry, the scan and the map."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scoa_ros.bags.reading import Bag
from scoa_ros.errors import ScoaError
from scoa_ros.messages import images

_IMAGES = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
_OUR_DEPTH = "/camera/depth", "scoa/used/depth"
LONGEST_TURN = 48
"""Frames."""


@dataclass
class Topics:
    """A name is empty where the bag has no such topic."""

    image: str = ""
    camera_info: str = ""
    depth: str = ""
    odom: str = ""
    scan: str = ""
    map: str = ""
    tf: list[str] = field(default_factory=list)
    tf_static: list[str] = field(default_factory=list)
    ours: dict[str, str] = field(default_factory=dict)
    """The topics of a search that our nodes recorded, by their last word."""
    problems: list[str] = field(default_factory=list)
    marked: bool = False
    """Whether the bag says which pictures made each panorama."""


def choose(bag: Bag, named: Mapping[str, str | None], *, has_fov: bool) -> Topics:
    """By type, unless `named`. Where several fit and none has the usual name, that is a problem."""
    topics = Topics()

    def of_kind(*kinds: str) -> list[str]:
        return [name for name, topic in bag.topics.items() if topic.count and topic.kind in kinds]

    def pick(role: str, fitting: list[str], *usual: str, allowed: list[str] | None = None) -> str:
        option, allowed = f"--{role.replace('_', '-')}-topic", allowed or fitting
        if wish := named.get(role):
            if found := [name for name in allowed if name.strip("/") == wish.strip("/")]:
                return found[0]
            raise ScoaError(
                f"{option} is {wish}, but the bag has no such messages there. "
                f"These fit: {', '.join(allowed) or 'none'}."
            )
        for ending in usual:
            if preferred := [name for name in fitting if f"/{name}".endswith(f"/{ending}")]:
                fitting = preferred
                break
        if len(fitting) > 1:
            topics.problems.append(
                f"Several topics fit: {', '.join(fitting)}. Choose with {option}."
            )
        return fitting[0] if fitting else ""

    every_image = [name for name in of_kind(*_IMAGES) if "scoa/panorama" not in name]
    depths = [name for name in every_image if (m := bag.first(name)) and images.is_depth(m)]
    pictures = [name for name in every_image if name not in depths]
    # One camera's raw and compressed topics are no choice: the fuller one serves.
    by_count = sorted(pictures, key=lambda name: (bag.topics[name].count, -len(name)))
    cameras = {name.removesuffix("/compressed"): name for name in by_count}
    used = "scoa/used/frame", "scoa/used/frame/compressed"
    topics.image = pick("image", sorted(cameras.values()), *used, allowed=pictures)

    infos = of_kind("sensor_msgs/msg/CameraInfo")
    folders = set(PurePosixPath(topics.image).parents)
    shared = {name: len(folders & set(PurePosixPath(name).parents)) for name in infos}
    nearest = [name for name in infos if shared[name] == max(shared.values())]
    topics.camera_info = pick("camera_info", nearest if topics.image else [], allowed=infos)
    topics.odom = pick("odom", of_kind("nav_msgs/msg/Odometry"), "odom", "odometry/filtered")
    topics.scan = pick("scan", of_kind("sensor_msgs/msg/LaserScan"), "scan")
    grids = of_kind("nav_msgs/msg/OccupancyGrid")
    whole = [name for name in grids if not any(w in name for w in ("local", "mask"))]
    topics.map = pick("map", whole, "global_costmap/costmap", "map", allowed=grids)
    for name in of_kind("tf2_msgs/msg/TFMessage"):
        (topics.tf_static if name.endswith("static") else topics.tf).append(name)
    topics.ours = {n.rpartition("/")[2]: n for n in of_kind("std_msgs/msg/String") if "scoa/" in n}
    if topics.image and (views := topics.ours.get("views")):
        # A camera's whole stream, recorded beside a search, is replayed as any other drive is.
        topics.marked = bag.topics[topics.image].count <= LONGEST_TURN * (
            bag.topics[views].count + 1
        )
    # Depth that is not registered to the picture would give wrong ranges, so it must be named.
    recorded = [name for name in depths if topics.marked and name.endswith(_OUR_DEPTH)]
    topics.depth = pick("depth", recorded, allowed=depths)

    if not topics.image:
        topics.problems.append(
            "The bag lacks a camera topic (sensor_msgs/Image or CompressedImage). Record one."
        )
    elif not (topics.camera_info or has_fov or topics.marked):
        topics.problems.append(
            "The bag lacks a camera_info topic. Give the camera's horizontal field of view with "
            "--fov-deg."
        )
    return topics
