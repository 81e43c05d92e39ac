"""Reading bags in every format and state."""

import json
import shutil
import sqlite3
from itertools import islice

import numpy as np
import pytest
from recordings import TYPES
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from scoa_ros.bags.packing import zstd
from scoa_ros.bags.reading import Bag
from scoa_ros.cli.main import main
from scoa_ros.errors import ScoaError
from scoa_ros.messages import images

STRING = "std_msgs/msg/String"


def fingerprint(folder):
    return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in folder.rglob("*")}


def test_every_real_bag_gives_its_counts_and_names_what_it_lacks(data, tmp_path, capsys):
    bags = shutil.copytree(data / "bags", tmp_path / "100% bags? #1")
    before = fingerprint(bags)
    for name, expected in json.loads((bags / "expected.json").read_bytes()).items():
        assert main(["check", str(bags / name), "--json"]) == 1
        result = json.loads(capsys.readouterr().out)
        assert result["topics"] == expected["topics"], name
        assert result["duration_s"] == pytest.approx(expected["duration_s"], abs=2e-6), name
        problems = " ".join(result["problems"])
        assert ("lacks a camera topic" in problems) != name.startswith("camera/"), name
        assert ("lacks an odometry topic" in problems) != name.startswith("robot/"), name
        assert main(["replay", str(bags / name), "--target", "mug"]) == 2
        assert "lacks" in capsys.readouterr().err
    assert fingerprint(bags) == before


@pytest.mark.parametrize("name", ["sqlite3_talker", "sqlite3_zstd_file", "sqlite3_zstd_message"])
def test_messages_come_whatever_the_metadata_says(data, tmp_path, name):
    with Bag(shutil.copytree(data / "bags/format" / name, tmp_path / name)) as bag:
        texts = [message.data for *_, message in bag.messages("/topic")]
        assert len(texts) == bag.topics["/topic"].count
        assert all(text.startswith("Hello") for text in texts)


def test_every_real_image_decodes_and_compressed_ones_match_raw(data):
    pictures = {}
    for file in (data / "bags/camera").glob("*.bag"):
        with Bag(file) as bag:
            topics = [name for name, topic in bag.topics.items() if topic.kind.endswith("Image")]
            for topic, _, message in bag.messages(*topics):
                decode = images.depth if images.is_depth(message) else images.picture
                pictures[topic] = decode(message)
                assert np.nanstd(pictures[topic]) > 0.1, topic
    assert len(pictures) == 11
    for topic in "camera/hand_color", "camera/hand_mono", "camera/frontleft", "depth/frontleft":
        raw, packed = (pictures[f"/spot/{topic}/image{end}"] for end in ("", "/compressed"))
        # They were taken moments apart, so only their colours are alike.
        assert np.nanmean(packed, (0, 1)) == pytest.approx(np.nanmean(raw, (0, 1)), rel=0.03), topic


def texts(count):
    rng = np.random.default_rng(0)
    return [f"{n} {rng.bytes(rng.choice([5, 900, 9000])).hex()}" for n in range(count)]


def write(folder, kind, lines):
    """The storage file of a bag of strings."""
    if kind == "bag":
        store, writer = (
            get_typestore(Stores.ROS1_NOETIC),
            rosbag1.Writer(folder.with_suffix(".bag")),
        )
        encode = store.serialize_ros1
    else:
        plugin = rosbag2.StoragePlugin.SQLITE3 if kind == "db3" else rosbag2.StoragePlugin.MCAP
        store, writer = TYPES, rosbag2.Writer(folder, version=8, storage_plugin=plugin)
        encode = store.serialize_cdr
    with writer:
        link = writer.add_connection("/talk", STRING, typestore=store)
        for number, line in enumerate(lines):
            writer.write(link, number + 1, encode(store.types[STRING](line), STRING))
    return folder.with_suffix(".bag") if kind == "bag" else next(folder.glob(f"*.{kind}"))


def read(path):
    with Bag(path) as bag:
        return [message.data for *_, message in bag.messages("/talk")], bag.damage


@pytest.mark.parametrize("kind", ["db3", "mcap", "bag"])
def test_a_bag_cut_short_gives_all_that_precedes_the_cut(tmp_path, kind):
    lines = texts(2500)
    file = write(tmp_path / "drive", kind, lines)
    whole = file.read_bytes()
    for share in np.random.default_rng(1).uniform(0.02, 0.98, 5):
        file.write_bytes(kept := whole[: int(share * len(whole))])
        found, damage = read(file)
        assert found == lines[: len(found)]
        # SQLite loses its last, half-written page.
        assert lines[len(found) + 8 * (kind == "db3")][-10:].encode() not in kept
        assert "cut short" in damage[0]


def test_real_bags_cut_short(data, tmp_path):
    robots = data / "bags/robot"
    for file in [*robots.glob("*.*"), *robots.glob("*/*.db3")]:
        (half := tmp_path / file.name).write_bytes(
            file.read_bytes()[: file.stat().st_size * 2 // 3]
        )
        with Bag(shutil.copy(file, tmp_path / f"whole{file.suffix}")) as whole, Bag(half) as cut:
            count = cut.topics["/odom"].count
            assert 0.4 < count / whole.topics["/odom"].count < 1, file.name
            ours, theirs = (
                [m.header for *_, m in islice(b.messages("/odom"), count)] for b in (cut, whole)
            )
            assert ours == theirs


def test_messages_left_in_sqlites_journal_are_read(tmp_path):
    file = write(tmp_path / "drive", "db3", ["one"])
    database = sqlite3.connect(file, isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("INSERT INTO messages SELECT 2, topic_id, 9, data FROM messages")
    crashed = shutil.copytree(file.parent, tmp_path / "crashed")
    database.close()
    before = fingerprint(crashed)
    assert read(crashed)[0] == ["one", "one"]
    assert fingerprint(crashed) == before


def test_split_files_come_in_numerical_order_and_once_each(tmp_path):
    (folder := tmp_path / "split").mkdir()
    for number in 2, 10:
        file = write(tmp_path / f"part{number}", "mcap", [str(number)])
        shutil.copy(file, folder / f"drive_{number}.mcap")
        (folder / f"drive_{number}.mcap.zstd").write_bytes(zstd.compress(file.read_bytes()))
    (folder / "._drive_2.mcap").write_text("a file manager's")
    (folder / "metadata.yaml").write_text(
        "storage_identifier: ''\npaths: [drive_2.mcap, drive_3.mcap]"
    )
    assert read(folder) == (["2", "10"], ["drive_3.mcap is missing from the bag."])


@pytest.mark.parametrize(
    ("files", "words"),
    [([], "is no rosbag"), (["a.mcap"], "is no rosbag"), (["a.db3", "b.db3"], "several bags")],
)
def test_what_is_no_bag_is_named(tmp_path, files, words):
    for name in files:
        (tmp_path / name).write_text("text")
    with pytest.raises(ScoaError, match=words):
        Bag(tmp_path)
