"""Writing a rosbag2 in MCAP, from messages that are already serialised."""

from pathlib import Path
from typing import Any

from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore


class BagWriter:
    def __init__(self, path: Path) -> None:
        self._types, self._links = get_typestore(Stores.ROS2_JAZZY), dict[str, Any]()
        self._writer = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        self._writer.open()
        self._time = 0

    def write(self, topic: str, kind: str, seconds: float, raw: bytes) -> None:
        """Readers sort by time, so each message is put after the one before."""
        if topic not in self._links:
            self._links[topic] = self._writer.add_connection(topic, kind, typestore=self._types)
        self._time = max(self._time + 1, round(seconds * 1e9))
        self._writer.write(self._links[topic], self._time, raw)

    def close(self) -> None:
        self._writer.close()
