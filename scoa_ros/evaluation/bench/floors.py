"""Maps to time decisions on."""

from pathlib import Path

import cv2
import numpy as np

from scoa_ros.errors import ScoaError
from scoa_ros.geometry.grid import FREE, LETHAL, UNKNOWN, Grid
from scoa_ros.geometry.pose import Pose
from scoa_ros.settings import read_yaml


def read_map(file: Path) -> Grid:
    """As map_server does."""
    about = read_yaml(file)
    try:
        shades = cv2.imread(str(file.parent / about["image"]), cv2.IMREAD_GRAYSCALE)[::-1] / 255  # type: ignore[index]
        darkness = shades if about.get("negate") else 1 - shades
        kinds = [darkness > about["occupied_thresh"], darkness < about["free_thresh"]]
        cells = np.select(kinds, [LETHAL, FREE], UNKNOWN).astype(np.int8)
        return Grid(cells, float(about["resolution"]), Pose(*about["origin"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ScoaError(
            f"{file} or its image is no map that map_server reads. Remove it."
        ) from error


def rooms(across: int, along: int) -> Grid:
    """Of 4 x 4 m, with a door in every wall."""
    room = np.full((80, 80), FREE, np.int8)
    room[:2], room[:, :2] = LETHAL, LETHAL
    room[:2, 30:50], room[30:50, :2] = FREE, FREE
    return Grid(
        np.pad(np.tile(room, (across, along)), 2, constant_values=LETHAL), 0.05, Pose(0, 0, 0)
    )
