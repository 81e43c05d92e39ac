"""What precedes the cut in a storage file that was cut short. `rosbags` needs a file's end.

Each reader gives topic, type, nanoseconds and bytes, in the order of writing.
"""

import bz2
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import lz4.frame
from rosbags.rosbag1.reader import Header, ReaderError, RecordType

from scoa_ros.bags.packing import zstd

Rescued = Iterator[tuple[str, str, int, bytes]]
_LARGEST = 1 << 30
"""Bytes in a record. Past the cut, a length may be anything."""


def mcap(path: Path) -> Rescued:
    schemas: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}

    def text(body: bytes, at: int) -> str:
        return body[at + 4 : at + 4 + struct.unpack_from("<I", body, at)[0]].decode()

    def records(stream: BinaryIO) -> Rescued:
        while len(head := stream.read(9)) == 9 and head[0]:
            size = struct.unpack_from("<Q", head, 1)[0]
            body = stream.read(min(size, _LARGEST))
            if head[0] == 0x06:  # A chunk, of which even a part is worth having.
                packing = text(body, 28)
                yield from records(_unpacked(packing, body[40 + len(packing) :]))
            elif len(body) < size:
                return
            elif head[0] == 0x03:
                schemas[struct.unpack_from("<H", body)[0]] = text(body, 2)
            elif head[0] == 0x04:
                channel, schema = struct.unpack_from("<HH", body)
                channels[channel] = text(body, 4), schemas.get(schema, "")
            elif head[0] == 0x05:
                channel, _, time = struct.unpack_from("<HIQ", body)
                yield *channels[channel], time, body[22:]

    with path.open("rb") as file, suppress(struct.error, KeyError, UnicodeError):
        if file.read(8) == b"\x89MCAP0\r\n":
            yield from records(file)


def ros1(path: Path) -> Rescued:
    connections: dict[int, tuple[str, str]] = {}

    def records(stream: BinaryIO) -> Rescued:
        while stream.read(1) and stream.seek(-1, 1) >= 0:
            header, (size,) = Header.read(stream), struct.unpack("<I", packed := stream.read(4))
            kind = header.get_uint8("op")
            # The chunk that was being written has no size yet.
            body = stream.read(min(size or _LARGEST * (kind == RecordType.CHUNK), _LARGEST))
            if kind == RecordType.CHUNK:
                yield from records(_unpacked(header.get_string("compression"), body))
            elif len(body) < size:
                return
            elif kind == RecordType.CONNECTION:
                spelled = Header.read(BytesIO(packed + body)).get_string("type")
                connections[header.get_uint32("conn")] = header.get_string("topic"), spelled
            elif kind == RecordType.MSGDATA:
                yield *connections[header.get_uint32("conn")], header.get_time("time"), body

    with path.open("rb") as file, suppress(ReaderError, struct.error, KeyError):
        if file.readline(13) == b"#ROSBAG V2.0\n":
            yield from records(file)


def sqlite(path: Path) -> Rescued:
    """SQLite itself gives nothing once an inner page of the table is lost, so this reads the
    leaves as SQLite's file format lays them out."""
    uri = f"{path.absolute().as_uri()}?immutable=1"
    with path.open("rb") as file, suppress(sqlite3.Error, struct.error, IndexError):
        with closing(sqlite3.connect(uri, uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")  # Lets a short file be opened.
            (size,) = database.execute("PRAGMA page_size").fetchone()
            topics = {
                row[0]: (str(row[1]), str(row[2]))
                for row in database.execute("SELECT id, name, type FROM topics")
            }

        def page(number: int) -> bytes:
            file.seek((number - 1) * size)
            return file.read(size)

        for number in range(2, path.stat().st_size // size + 1):
            if (leaf := page(number))[0] != 0x0D:
                continue
            for start in struct.unpack_from(f">{struct.unpack_from('>H', leaf, 3)[0]}H", leaf, 8):
                length, _ = _varints(cell := BytesIO(leaf[start:]), 2)
                least = (size - 12) * 32 // 255 - 23
                local = length if length <= size - 35 else least + (length - least) % (size - 4)
                row = bytearray(cell.read(local if local <= size - 35 else least))
                onward = cell.read(4)
                while (
                    len(row) < length
                    and any(onward)
                    and (more := page(int.from_bytes(onward, "big")))
                ):
                    onward = more[:4]
                    row += more[4 : 4 + length - len(row)]
                if len(row) < length:
                    return
                if (message := _message(row)) and message[0] in topics:
                    yield *topics[message[0]], message[1], message[2]


def _message(row: bytearray) -> tuple[int, int, bytes] | None:
    """The topic's id, the time and the data, if this is a row of the table `messages`."""
    stream = BytesIO(row)
    header, _, *integers, blob = _varints(stream, 5)
    if (
        header != stream.tell()
        or blob < 12
        or blob % 2
        or not all(0 < kind < 10 for kind in integers)
    ):
        return None
    widths = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)
    topic, time = (int.from_bytes(stream.read(widths[k]), "big") + (k == 9) for k in integers)
    return topic, time, stream.read()


def _varints(stream: BinaryIO, count: int) -> list[int]:
    numbers = [0] * count
    for index in range(count):
        while (byte := int.from_bytes(stream.read(1), "big")) >= 0x80:
            numbers[index] = numbers[index] << 7 | byte & 0x7F
        numbers[index] = numbers[index] << 7 | byte
    return numbers


def _unpacked(packing: str, data: bytes) -> BinaryIO:
    kinds = {
        "zstd": zstd.ZstdDecompressor,
        "lz4": lz4.frame.LZ4FrameDecompressor,
        "bz2": bz2.BZ2Decompressor,
    }
    try:
        return BytesIO(kinds[packing]().decompress(data, _LARGEST) if packing in kinds else data)
    except (zstd.ZstdError, RuntimeError, OSError):
        return BytesIO()
