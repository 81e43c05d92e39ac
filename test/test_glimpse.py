import math

import numpy as np

from scoa_ros.perception.panorama import Panorama
from scoa_ros.report.glimpse import in_characters, view_of


def test_a_terminal_shows_the_side_that_a_question_is_about():
    image = np.zeros((200, 400, 3), np.uint8)
    image[:, :200] = 255, 0, 0
    jpeg = Panorama(image, image.any(axis=-1)).jpeg()
    assert view_of(jpeg, -math.pi / 2) is None
    lines = in_characters(view_of(jpeg, math.pi / 2), 40).split("\n")
    assert [line.count("\u2580") for line in lines] == [40] * 15
    assert lines[7].startswith("\x1b[38;2;254;0;0;")
