"""What runs an image tower."""

from collections.abc import Callable
from pathlib import Path

from scoa_ros.arrays import Floats
from scoa_ros.pretrained.store import Source, converted
from scoa_ros.pretrained.tower import Tower

ImageTower = Callable[..., tuple[Floats, ...]]


def tower_for(source: Source, models: Path | None, threads: int, precision: str) -> ImageTower:
    if precision == "int8":
        return Tower(converted(source, models) / "image.xml", threads, int8_activations=True)
    from scoa_ros.perception.floats import FloatTower  # torch takes seconds, and 500 MB.

    return FloatTower(source, models)
