"""Bags with a camera, made by cutting frames from a panorama along a track."""

import math
from array import array

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from scoa_ros.bags.reading import Bag
from scoa_ros.bags.writing import BagWriter
from scoa_ros.geometry.camera import Camera
from scoa_ros.geometry.pose import angle_of, length_of
from scoa_ros.messages.spatial import pose_of, stamp_of
from scoa_ros.perception.panorama import Panorama, looking

CAMERA = Camera.pinhole(320, 240, math.radians(70))
TYPES = get_typestore(Stores.ROS2_JAZZY)


def blobs():
    cells = np.random.default_rng(0).integers(30, 255, (64, 128, 3), np.uint8)
    return Panorama(cv2.resize(cells, (1024, 512)), np.ones((512, 1024), bool))


def track_of(*legs):
    """Rows of time, x, y and yaw at 20 Hz, from legs of seconds, speed and turn rate."""
    speeds, rates = np.concatenate([[leg[1:]] * round(leg[0] * 20) for leg in legs]).T
    yaws = 2.5 + rates.cumsum() / 20
    xs, ys = ((speeds * part(yaws)).cumsum() / 20 for part in (np.cos, np.sin))
    return np.column_stack([1000 + np.arange(len(yaws)) / 20, xs, ys, yaws])


def real_track(path):
    with Bag(path) as bag:
        rows = np.array([(stamp_of(m), *pose_of(m.pose.pose)) for *_, m in bag.messages("/odom")])
    rows[:, 3] = np.unwrap(rows[:, 3])
    return rows


def header(seconds, frame):
    return Header(stamp=Time(sec=int(seconds), nanosec=int(seconds % 1 * 1e9)), frame_id=frame)


def record(
    path,
    world,
    track,
    *,
    camera=CAMERA,
    tilt=None,
    hertz=10,
    late=0.03,
    stamp=lambda seconds: seconds,
    compressed=False,
    topic="/cam/image_raw",
    calibrated=True,
):
    """With no `tilt` the bag has no transforms. Times of receipt are years after the stamps."""
    rays = (camera.rays() @ looking(0, tilt or 0)[:3, :3].T).astype(np.float32)
    headings, elevations = angle_of(rays), np.arctan2(rays[..., 2], length_of(rays))
    size = {"width": camera.width, "height": camera.height}

    def odometry(seconds, x, y, yaw):
        message = Odometry(header=header(seconds, "odom"), child_frame_id="base_link")
        pose = message.pose.pose
        pose.position.x, pose.position.y = x, y
        pose.orientation.z, pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
        return "/odom", message

    def picture(seconds):
        image = world.sample(headings + np.interp(seconds, track[:, 0], track[:, 3]), elevations)
        top = header(stamp(seconds), "/eye")
        if compressed:
            jpeg = array("B", cv2.imencode(".jpg", image[..., ::-1])[1].tobytes())
            return f"{topic}/compressed", CompressedImage(header=top, format="jpeg", data=jpeg)
        data = array("B", image.tobytes())
        return topic, Image(header=top, **size, step=3 * camera.width, encoding="rgb8", data=data)

    def calibration():
        info = CameraInfo(**size, k=camera.matrix.ravel(), d=[*map(float, camera.distortion)])
        info.distortion_model = "equidistant" if camera.fisheye else "plumb_bob"
        return "/cam/camera_info", info

    start = track[0, 0]
    events = [(row[0], odometry, row) for row in track.tolist()]
    events += [(t + late, picture, [t]) for t in np.arange(start, track[-1, 0], 1 / hertz)]
    events += [(start, calibration, [])] * calibrated
    writer = BagWriter(path)
    if tilt is not None:
        kinds = TYPES.types
        turn = kinds["geometry_msgs/msg/Quaternion"](
            *Rotation.from_matrix(looking(0, tilt)[:3, :3]).as_quat()
        )
        mount = kinds["geometry_msgs/msg/Transform"](
            kinds["geometry_msgs/msg/Vector3"](0, 0, 0.5), turn
        )
        top = kinds["std_msgs/msg/Header"](kinds["builtin_interfaces/msg/Time"](0, 0), "base_link")
        links = kinds["tf2_msgs/msg/TFMessage"](
            [kinds["geometry_msgs/msg/TransformStamped"](top, "eye", mount)]
        )
        writer.write(
            "/tf_static",
            links.__msgtype__,
            start + 1e8,
            bytes(TYPES.serialize_cdr(links, links.__msgtype__)),
        )
    for seconds, make, arguments in sorted(events, key=lambda event: event[0]):
        name, message = make(*arguments)
        kind = f"{type(message).__module__.partition('.')[0]}/msg/{type(message).__name__}"
        writer.write(name, kind, seconds + 1e8, serialize_message(message))
    writer.close()
    return path
