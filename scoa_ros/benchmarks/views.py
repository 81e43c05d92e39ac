"""What is seen from each viewpoint: 36 feature vectors, and the object in each view."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock
from tqdm import tqdm

from scoa_ros.arrays import Floats, Ints
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.graphs import Building
from scoa_ros.dialogue.templates import object_in, words_of
from scoa_ros.errors import ScoaError
from scoa_ros.files import writable
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.resnet import FEATURES, ResNet

_CAPTIONS = "navgpt/observations_list"
_SECTORS = np.floor((30 * (np.arange(36) % 12) + 22.5) / 45).astype(int) % 8
_CAPTION_OF_VIEW = _SECTORS * 3 + np.arange(36) // 12
"""A viewpoint has 8 sectors, each with a caption for down, level and up."""
_EMPTY = {"a", "an", "and", "the", "with", "in", "on", "of", "it", "is", "to", "from", "up", ","}


def captions(data: Data, building: Building) -> list[str]:
    """24 for each viewpoint in turn."""
    sectors = data.read(file := f"{_CAPTIONS}/{building.scan}.json")
    lines = [
        line
        for name in building.names
        for text in sectors.get(name, ())
        for line in text.split("\n")
    ]
    if len(lines) != 24 * len(building.names):
        raise ScoaError(f"{file} lacks 24 captions for some viewpoint. Fetch it again.")
    return [line.partition(":")[2] for line in lines]


def commonest_words(data: Data, buildings: Sequence[Building], count: int) -> list[str]:
    text = " ".join(line for building in buildings for line in captions(data, building))
    counts = Counter(word for word in words_of(text) if word not in _EMPTY)
    return [word for word, _ in counts.most_common(count)]


def views_of(
    data: Data,
    buildings: Sequence[Building],
    source: Sequence[str] | Path,
    models: Path | None = None,
) -> tuple[Floats, Ints]:
    """For the buildings' viewpoints in turn. `source` is the words to mark in captions, a feature
    file, or a folder of panoramas. With no captions, no view has an object."""
    total, lines = sum(len(building.names) for building in buildings), []
    if not isinstance(source, Path) or (data.root / _CAPTIONS).exists():
        lines = [line for building in buildings for line in captions(data, building)]
    objects = np.array(list(map(cache(object_in), lines)) or [0] * 24 * total)
    objects = objects.reshape(total, 24)[:, _CAPTION_OF_VIEW]
    if isinstance(source, Path):
        wanted = [(building.scan, name) for building in buildings for name in building.names]
        file = _extracted(source, wanted, models) if source.is_dir() else source
        return _read_features(file, wanted), objects
    columns = {word: column for column, word in enumerate(source)}
    marks, rows = np.zeros((len(lines), len(columns)), np.uint8), dict[str, int]()
    for line in lines:
        if line not in rows:
            marks[len(rows), [columns[word] for word in words_of(line) if word in columns]] = 1
            rows[line] = len(rows)
    numbers = np.reshape([rows[line] for line in lines], (total, 24))
    return marks[numbers[:, _CAPTION_OF_VIEW]], objects


def _rows(file: Path) -> Iterator[tuple[tuple[str, str], bytes]]:
    """The field's TSV: scanId, viewpointId, image_w, image_h, vfov and base64 features."""
    try:
        with file.open("rb") as lines:
            for line in filter(bytes.strip, lines):
                scan, name, _, _, _, features = line.split(b"\t")
                yield (scan.decode("utf-8-sig"), name.decode()), features
    except OSError as error:
        raise ScoaError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise ScoaError(f"{file} is no feature file: each line needs six fields.") from error


def _read_features(file: Path, wanted: list[tuple[str, str]]) -> Floats:
    features = np.zeros((len(wanted), 36, FEATURES), np.float16)
    left = {key: n for n, key in enumerate(wanted)}
    for key, text in _rows(file):
        try:
            if key in left:
                floats = np.frombuffer(base64.b64decode(text), "<f4")
                features[left.pop(key)] = floats.reshape(36, FEATURES)
        except ValueError as error:
            raise ScoaError(
                f"{file} lacks 36x{FEATURES} floats for {key}. Fetch it again."
            ) from error
    if left:
        raise ScoaError(
            f"{file} lacks {len(left)} viewpoints, such as {next(iter(left))}. Give a whole one."
        )
    return features


def _extracted(folder: Path, wanted: list[tuple[str, str]], models: Path | None) -> Path:
    """Adds to the folder's feature file what it lacks, from SCAN/VIEWPOINT.jpg."""
    file = writable(folder) / "resnet152.tsv"
    with FileLock(f"{file}.lock"), file.open("a+b") as out:
        out.seek(0)
        out.truncate(sum(len(line) for line in out if line.endswith(b"\n")))  # After a crash.
        done, network = {key for key, _ in _rows(file)}, cache(lambda: ResNet(models))
        for scan, name in tqdm(
            [key for key in wanted if key not in done], desc="ResNet-152", unit="panorama"
        ):
            panorama = Panorama.read(folder / scan / f"{name}.jpg")
            features = base64.b64encode(network()(panorama).astype("<f4").tobytes())
            out.write(f"{scan}\t{name}\t640\t480\t60\t".encode() + features + b"\n")
    return file
