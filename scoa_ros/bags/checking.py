"""Whether a bag can be replayed, and if not, why."""

from collections.abc import Mapping

from scoa_ros.bags.reading import Bag
from scoa_ros.bags.topics import Topics, choose
from scoa_ros.errors import ScoaError
from scoa_ros.messages import calibration, images


def checked(bag: Bag, named: Mapping[str, str | None], fov: float) -> Topics:
    """The topics to use, with every problem that would stop a replay."""
    topics = choose(bag, named, has_fov=bool(fov))
    try:
        if topics.image:
            if (first := bag.first(topics.image)) is None:
                raise ScoaError("All its messages are damaged.")
            height, width = images.picture(first).shape[:2]
            if topics.camera_info and not topics.marked:
                calibration.camera(bag.first(topics.camera_info), width, height, fov=fov)
    except ScoaError as error:
        topics.problems.append(f"{topics.image}: {error}".replace(" as fov_deg", " with --fov-deg"))
    links = (link for _, _, message in bag.messages(*topics.tf) for link in message.transforms)
    if not (topics.odom or any(link.header.frame_id.endswith("odom") for link in links)):
        topics.problems.append(
            "The bag lacks an odometry topic (nav_msgs/Odometry, or an odom frame on /tf). "
            "Record one."
        )
    return topics


def require(bag: Bag, named: Mapping[str, str | None], fov: float) -> Topics:
    if (topics := checked(bag, named, fov)).problems:
        raise ScoaError(
            " ".join([f"{bag.path} cannot be replayed.", *topics.problems, *bag.damage])
        )
    return topics
