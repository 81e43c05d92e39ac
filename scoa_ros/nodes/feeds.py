"""Subscriptions to a robot's topics, whatever their type and quality of service."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.validate_topic_name import validate_topic_name

from scoa_ros.messages.senses import Senses
from scoa_ros.nodes import parameters
from scoa_ros.nodes.base import ScoaNode
from scoa_ros.nodes.wire import TFMessage


def type_name(kind: type) -> str:
    return f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"


class Feed:
    """The latest message on a topic. It is decoded only when wanted, so idling costs little."""

    def __init__(
        self,
        node: ScoaNode,
        parameter: str,
        topic: str,
        *kinds: type,
        take: Callable[[bytes], None] | None = None,
    ) -> None:
        self._node, self._parameter, self._take = node, parameter, take
        validate_topic_name(topic)
        self.topic = node.resolve_topic_name(topic)
        self._kinds = {type_name(kind): kind for kind in kinds}
        self._latest: tuple[bytes, type] | None = None
        self._subscription: Any = None
        self._terms: tuple | None = None
        self.arrived = -math.inf
        """By the monotonic clock."""
        self.count = 0
        node.every(0.5, self._match)

    @property
    def message(self) -> Any:
        return self._latest and deserialize_message(*self._latest)

    @property
    def kind(self) -> str:
        return type_name(self._latest[1]) if self._latest else next(iter(self._kinds))

    @property
    def best_effort(self) -> bool:
        return bool(self._terms and not self._terms[1])

    def problem(self, patience: float) -> str:
        """Empty if a message came within so many seconds."""
        if (silence := time.monotonic() - self.arrived) < patience:
            return ""
        if self._latest:
            return f"Nothing has come on {self.topic} for {silence:.0f} s. Check its publisher."
        fitting = [
            topic
            for topic, types in self._node.get_topic_names_and_types()
            if topic != self.topic and "/scoa/" not in topic and set(types) & set(self._kinds)
        ]
        if self._parameter == "costmap_topic":  # A plain map or a local costmap would not do.
            fitting = [topic for topic in fitting if topic.endswith("global_costmap/costmap")]
        if offers := self._node.get_publishers_info_by_topic(self.topic):
            if offers[0].topic_type in self._kinds:
                return f"Nothing has come on {self.topic} yet. Check that its publisher is active."
            return (
                f"{self.topic} carries {offers[0].topic_type}, not {' or '.join(self._kinds)}. "
                f"Start with {self._parameter}:={fitting[0] if fitting else 'TOPIC'}."
            )
        if not fitting:
            return f"Nothing has come on {self.topic}. Start what publishes it."
        return (
            f"Nothing has come on {self.topic}. These topics would fit: {', '.join(fitting)}. "
            f"Start with {self._parameter}:={fitting[0]}."
        )

    def _match(self) -> None:
        """Asks for all that the publishers offer. More would get nothing, and less would lose
        most large messages and all latched ones."""
        if time.monotonic() - self.arrived < 0.5:
            return
        offers = self._node.get_publishers_info_by_topic(self.topic)
        if not (offers := [offer for offer in offers if offer.topic_type in self._kinds]):
            return
        reliable = all(o.qos_profile.reliability == ReliabilityPolicy.RELIABLE for o in offers)
        latched = all(o.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL for o in offers)
        kind = self._kinds[offers[0].topic_type]
        if self._terms == (kind, reliable, latched):
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        qos = QoSProfile(
            depth=1,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
        )
        self._terms, keep = (kind, reliable, latched), lambda raw: self._keep(kind, raw)
        self._subscription = self._node.create_subscription(kind, self.topic, keep, qos, raw=True)

    def _keep(self, kind: type, raw: bytes) -> None:
        self._latest = raw, kind
        if self._take:
            self._take(raw)
        self.arrived, self.count = time.monotonic(), self.count + 1


def on_transforms(
    node: ScoaNode, odometry: Feed, moving: Callable, fixed: Callable, *, raw: bool = False
) -> None:
    """Subscribes to /tf and /tf_static, once the odometry shows that the robot is up."""

    def subscribe() -> None:
        if odometry.problem(math.inf):
            return
        # Under a namespace Nav2 remaps /tf to tf, and /tf may then be another robot's.
        for topic in filter(node.count_publishers, [node.resolve_topic_name("tf"), "/tf"]):
            latest = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
            latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            listen = partial(node.create_subscription, TFMessage, raw=raw)
            listen(topic, moving, latest)
            listen(f"{topic}_static", fixed, latched)
            timer.cancel()
            return

    timer = node.every(0.25, subscribe)


def odometry_from(raw: bytes, settings: parameters.Base) -> Odometry:
    message = deserialize_message(raw, Odometry)
    message.header.frame_id = settings.odom_frame or message.header.frame_id
    message.child_frame_id = settings.base_frame or message.child_frame_id
    return message


def feed_senses(node: ScoaNode, senses: Senses, settings: parameters.Base) -> Feed:
    """Keeps `senses` up with transforms and odometry, and gives the odometry's feed."""

    def hear(raw: bytes) -> None:
        senses.hear_odometry(odometry_from(raw, settings))

    odometry = Feed(node, "odom_topic", settings.odom_topic, Odometry, take=hear)
    on_transforms(node, odometry, senses.hear_transforms, senses.hear_static)
    return odometry
