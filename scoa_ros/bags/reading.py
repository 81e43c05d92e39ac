"""A bag's topics and messages, whatever its format and however it ended."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from scoa_ros.bags import salvage
from scoa_ros.bags.files import openable, storage_files
from scoa_ros.bags.packing import zstd
from scoa_ros.errors import ScoaError

_SALVAGE = {".mcap": salvage.mcap, ".bag": salvage.ros1, ".db3": salvage.sqlite}
_ZSTD = b"\x28\xb5\x2f\xfd"


@dataclass
class Topic:
    type: str
    """As the bag spells it."""
    count: int = 0

    @property
    def kind(self) -> str:
        """The type as ROS 2 spells it."""
        package, name = self.type.partition("/")[0], self.type.rpartition("/")[2]
        return "tf2_msgs/msg/TFMessage" if name == "tfMessage" else f"{package}/msg/{name}"


class Bag(ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self.topics: dict[str, Topic] = {}
        self.damage: list[str] = []
        """What is lost, in sentences."""
        self._span: list[int] = []
        self._parts: list[tuple[Path, Any]] = []
        # Not in /tmp, which may be memory: an unpacked bag is large.
        root = user_cache_path("scoa_ros", ensure_exists=True)
        with ExitStack() as undo:
            undo.push(self)
            scratch = Path(self.enter_context(tempfile.TemporaryDirectory(dir=root)))
            try:
                files, missing = storage_files(path)
                self.damage += [f"{name} is missing from the bag." for name in missing]
                for file in files:
                    self._open(openable(file, scratch), file.name)
            except OSError as error:
                raise ScoaError(f"Cannot read {path}: {error.strerror or error}.") from error
            if not self.topics and self.damage:
                raise ScoaError(f"{path} is no rosbag, or was cut before its first message.")
            undo.pop_all()

    @property
    def start(self) -> float:
        return min(self._span, default=0) / 1e9

    @property
    def duration(self) -> float:
        return (max(self._span, default=0) - min(self._span, default=0)) / 1e9

    def messages(self, *topics: str) -> Iterator[tuple[str, float, Any]]:
        """Topic, seconds of receipt and message. Only standard types can be decoded."""
        if not (wanted := {topic for topic in topics if topic}):
            return
        for file, reader in self._parts:
            store = _types(ros1=file.suffix == ".bag")
            decode = store.deserialize_ros1 if file.suffix == ".bag" else store.deserialize_cdr
            for topic, time, raw in self._records(file, reader, wanted):
                try:
                    packed = file.suffix != ".bag" and raw[:4] == _ZSTD
                    message = decode(
                        zstd.decompress(raw) if packed else raw, self.topics[topic].kind
                    )
                except Exception:  # Damaged bytes fail in any way that decoding can.
                    self._note(f"Some messages on {topic} are damaged, and were left out.")
                    continue
                yield topic, time / 1e9, message

    def first(self, topic: str) -> Any:
        return next((message for _, _, message in self.messages(topic)), None)

    def _open(self, file: Path, name: str) -> None:
        try:
            reader = self.enter_context(
                (rosbag1 if file.suffix == ".bag" else rosbag2).Reader(file)
            )
        except Exception:  # SQLite's, struct's and assertion errors all come through.
            self._note(f"{name} was cut short or is damaged. All that precedes the cut is used.")
            self._parts.append((file, None))
            for topic, spelled, time, _ in _SALVAGE[file.suffix](file):
                self.topics.setdefault(topic, Topic(spelled)).count += 1
                self._span = [min([time, *self._span]), max([time, *self._span])]
            return
        self._parts.append((file, reader))
        for link in reader.connections:
            spelled = link.msgtype.replace("/msg/", "/") if file.suffix == ".bag" else link.msgtype
            self.topics.setdefault(link.topic, Topic(spelled)).count += link.msgcount
        if reader.message_count:
            self._span += [reader.start_time, reader.end_time - 1]

    def _records(
        self, file: Path, reader: Any, topics: Collection[str]
    ) -> Iterator[tuple[str, int, bytes]]:
        if not reader:
            yield from (
                (t, time, raw) for t, _, time, raw in _SALVAGE[file.suffix](file) if t in topics
            )
        elif links := [link for link in reader.connections if link.topic in topics]:
            try:
                yield from ((link.topic, time, raw) for link, time, raw in reader.messages(links))
            except Exception as error:
                self._note(f"A part of the bag is damaged ({error}). What precedes it is used.")

    def _note(self, damage: str) -> None:
        if damage not in self.damage:
            self.damage.append(damage)


@cache
def _types(*, ros1: bool) -> Any:
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
    if "tf2_msgs/msg/TFMessage" not in store.types:
        fields = "geometry_msgs/TransformStamped[] transforms"
        store.register(get_types_from_msg(fields, "tf2_msgs/msg/TFMessage"))
    return store
