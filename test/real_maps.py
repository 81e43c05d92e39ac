"""Maps as map_server reads them."""

import cv2
import numpy as np
import yaml

from scoa_ros.geometry.grid import FREE, LETHAL, UNKNOWN, Grid
from scoa_ros.geometry.pose import Pose


def read_map(file):
    about = yaml.safe_load(file.read_bytes())
    darkness = 1 - cv2.imread(str(file.parent / about["image"]), cv2.IMREAD_GRAYSCALE)[::-1] / 255
    kinds = [darkness > about["occupied_thresh"], darkness < about["free_thresh"]]
    cells = np.select(kinds, [LETHAL, FREE], UNKNOWN).astype(np.int8)
    return Grid(cells, about["resolution"], Pose(*about["origin"]))
