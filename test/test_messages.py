import math
from array import array

import cv2
import numpy as np
import pytest
import yaml
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, LaserScan

from scoa_ros.errors import ScoaError
from scoa_ros.messages import calibration, images, spatial

COLOUR = (200, 120, 40)
RGB = np.full((8, 12, 3), COLOUR, np.uint8)


def mosaic(pattern):
    cell = [COLOUR["rgb".index(letter)] for letter in pattern]
    return np.tile(np.uint8(cell).reshape(2, 2), (4, 6))


def raw(pixels, encoding, padding=0, big=False):
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)))
    size = {"height": pixels.shape[0], "width": pixels.shape[1], "step": rows.shape[1]}
    return Image(**size, encoding=encoding, is_bigendian=big, data=array("B", rows.tobytes()))


ENCODED = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "rgba8": cv2.cvtColor(RGB, cv2.COLOR_RGB2RGBA),
    "bgra8": cv2.cvtColor(RGB, cv2.COLOR_RGB2BGRA),
    "rgb16": RGB.astype("<u2") * 257,
    "yuv422": cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_UYVY),
    "yuv422_yuy2": cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_YUY2),
    "yuyv": cv2.cvtColor(RGB, cv2.COLOR_RGB2YUV_YUY2),
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("padding", [0, 6])
@pytest.mark.parametrize("encoding", ENCODED)
def test_every_encoding_gives_the_same_colour(encoding, padding):
    picture = images.picture(raw(ENCODED[encoding], encoding, padding))
    np.testing.assert_allclose(picture, RGB, atol=2)


def test_twelve_bits_in_mono16_are_not_black():
    picture = images.picture(raw(np.array([[4000, 1000]], ">u2"), "mono16", big=True))
    assert picture.tolist() == [[[250] * 3, [62] * 3]]


@pytest.mark.parametrize(
    ("form", "stored"),
    [("png", RGB[..., ::-1]), ("bayer_bggr8; png compressed bayer_bggr8", mosaic("bggr"))],
)
def test_compressed_images(form, stored):
    message = CompressedImage(format=form, data=cv2.imencode(".png", stored)[1].tobytes())
    assert (images.picture(message) == RGB).all()


def test_depth_is_in_metres_and_unknown_where_zero():
    np.testing.assert_allclose(images.depth(raw(np.uint16([[1500, 0]]), "16UC1")), [[1.5, np.nan]])


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (raw(RGB, "nv21"), "nv21"),
        (Image(height=8, width=12, step=36, encoding="rgb8"), "too few bytes"),
        (Image(height=9000, width=9000, step=27000, encoding="rgb8"), "40 megapixels"),
        (CompressedImage(format="h264", data=b"abc"), "h264"),
    ],
)
def test_unusable_images_are_named(message, words):
    with pytest.raises(ScoaError, match=words):
        images.picture(message)


def test_a_calibration_at_another_resolution_keeps_its_field_of_view():
    info = CameraInfo(width=1280, height=720, k=[900.0, 0, 639.5, 0, 900, 359.5, 0, 0, 1])
    half = calibration.camera(info, 640, 360, fov=0)
    assert (half.fx, half.cx, half.cy) == (450, 319.5, 179.5)
    cropped = calibration.camera(info, 640, 480, fov=0)
    assert (cropped.fx, cropped.fy, cropped.cx) == pytest.approx((600, 600, 319.5))


def test_an_uncalibrated_camera_needs_its_field_of_view():
    assert calibration.camera(CameraInfo(), 640, 480, fov=math.pi / 2).fx == pytest.approx(320)
    with pytest.raises(ScoaError, match="fov_deg"):
        calibration.camera(CameraInfo(), 640, 480, fov=0)


def test_real_calibrations_look_forward(data):
    files = sorted((data / "bags/calibration").glob("*.yaml"))
    assert len(files) == 7
    for file in files:
        saved = yaml.safe_load(file.read_bytes())
        width, height = saved["image_width"], saved["image_height"]
        info = CameraInfo(width=width, height=height, distortion_model=saved["distortion_model"])
        info.k = np.array(saved["camera_matrix"]["data"], float)
        info.d = np.array(saved["distortion_coefficients"]["data"], float).tolist()
        info.p = np.array(saved["projection_matrix"]["data"] or [0] * 12, float)
        if "ps4eye" in file.name:
            with pytest.raises(ScoaError, match="does not fit 3448x808"):
                calibration.camera(info, width, height, fov=0)
            width, height = 640, 400
        camera = calibration.camera(info, width, height, fov=0)
        assert camera.fx == (info.k[0] or info.p[0]), file.name
        pixels = np.array([[0.15, 0.5], [0.5, 0.2], [0.8, 0.7]]) * (width, height)
        np.testing.assert_allclose(camera.project(camera.rays(pixels))[0], pixels, atol=2)


def test_an_upside_down_lidar_with_missing_returns():
    ranges = [0.0, 2.0, math.inf, math.nan]
    message = LaserScan(angle_increment=math.pi / 2, range_max=8.0, ranges=ranges)
    points = spatial.scan(message, np.diag([1.0, -1, -1, 1])).points
    np.testing.assert_allclose(points, [[0, -2]], atol=1e-6)


def test_an_empty_map_is_refused():
    with pytest.raises(ScoaError, match="empty"):
        spatial.grid(OccupancyGrid())
