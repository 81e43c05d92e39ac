"""Where a depth camera sees below the floor: a stairwell, which hides its steps from a picture."""

import math

import cv2
import numpy as np

from scoa_ros.geometry.pose import wrap
from scoa_ros.perception.panorama import Panorama
from scoa_ros.perception.sighting import Sighting
from scoa_ros.perception.vocabulary import STAIRS

_HEADINGS, _ELEVATIONS = np.meshgrid(np.radians(np.arange(-180, 180)), -np.radians(np.arange(60)))
_DEPTH, _TILT, _FARTHEST = 0.15, 0.04, 5.0
"""Metres below the floor, and more for each metre away in case the camera leans, up to a range."""


def drops(panorama: Panorama, camera_height: float) -> list[Sighting]:
    if panorama.ranges is None or camera_height < 0.05:
        return []
    ranges = panorama.ranges[panorama.cells(_HEADINGS, _ELEVATIONS)]
    height = camera_height + ranges * np.tan(_ELEVATIONS)
    below = (ranges < _FARTHEST) & (height < -_DEPTH - _TILT * ranges)
    # A shiny floor gives stray depths, but not whole patches of them.
    below = cv2.morphologyEx(below.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 4), np.uint8))
    boxes = np.radians(cv2.connectedComponentsWithStats(below)[2][1:, :4]).tolist()
    return [
        Sighting(STAIRS, 1.0, wrap(left + width / 2 - math.pi), -top - rows / 2, width, rows)
        for left, top, width, rows in boxes
    ]
