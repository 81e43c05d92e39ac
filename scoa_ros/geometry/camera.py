"""Camera models, and the frames that a camera takes."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from scoa_ros.arrays import Floats, Image, Mask
from scoa_ros.geometry.pose import angle_of

BODY_FROM_OPTICAL = np.array([[0.0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
"""Optical frames have z forward and y down; body frames have x forward and z up."""


@dataclass(frozen=True)
class Camera:
    """Intrinsics in pixels, with OpenCV's distortion coefficients."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    fisheye: bool = False

    @classmethod
    def pinhole(cls, width: int, height: int, fov: float) -> "Camera":
        """An ideal camera with a horizontal field of view in radians."""
        focal = width / 2 / math.tan(fov / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    @property
    def matrix(self) -> Floats:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1.0]])

    def resized(self, width: int, height: int) -> "Camera":
        sx, sy = width / self.width, height / self.height
        cx, cy = (self.cx + 0.5) * sx - 0.5, (self.cy + 0.5) * sy - 0.5
        fx, fy = self.fx * sx, self.fy * sy
        return replace(self, width=width, height=height, fx=fx, fy=fy, cx=cx, cy=cy)

    def depth_of(self, rays: Floats) -> Floats:
        """What a depth image would say of the ends of unit rays."""
        return rays[..., 2]

    def rays(self, pixels: Floats | None = None) -> Floats:
        """Directions (x, y, 1) in the optical frame, through `pixels` or through every pixel."""
        if pixels is None:
            pixels = np.stack(np.meshgrid(range(self.width), range(self.height)), axis=-1)
        if any(self.distortion):
            undistort = cv2.fisheye.undistortPoints if self.fisheye else cv2.undistortPoints
            flat = pixels.reshape(-1, 1, 2).astype(float)
            plane = undistort(flat, self.matrix, np.array(self.distortion)).reshape(pixels.shape)
        else:
            plane = (pixels - (self.cx, self.cy)) / (self.fx, self.fy)
        return np.concatenate([plane, np.ones_like(plane[..., :1])], axis=-1)

    @cached_property
    def border(self) -> Floats:
        """Rays through the picture's corners and the middles of its edges."""
        steps = np.array([(0, 1), (2, 1), (1, 0), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)]) / 2
        return self.rays(steps * (self.width, self.height) - 0.5)

    def project(self, rays: Floats) -> tuple[Floats, Mask]:
        """The pixel that each optical-frame ray meets, and whether that is in the picture."""
        plane = rays[..., :2] / np.maximum(rays[..., 2:], 1e-6)
        # Far off axis a distortion polynomial folds back into the picture.
        inside = (np.abs(plane) <= 1.05 * np.abs(self.border[:, :2]).max(axis=0)).all(axis=-1)
        inside &= rays[..., 2] > 0
        pixels = np.full(plane.shape, -1, np.float32)
        if any(self.distortion) and inside.any():
            points = np.insert(plane[inside], 2, 1, axis=1)[:, None].astype(float)
            project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
            still = np.zeros(3)
            found = project(points, still, still, self.matrix, np.array(self.distortion))[0]
            pixels[inside] = found[:, 0]
        else:
            pixels[inside] = plane[inside] * (self.fx, self.fy) + (self.cx, self.cy)
        inside &= ((pixels >= 0) & (pixels <= (self.width - 1, self.height - 1))).all(axis=-1)
        return pixels, inside


class Sphere(Camera):
    """A 360-degree camera: equirectangular, with the optical axis in the middle."""

    @classmethod
    def of_size(cls, width: int, height: int) -> "Sphere":
        focal = width / math.tau
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def depth_of(self, rays: Floats) -> Floats:
        return np.ones_like(rays[..., 2])

    def project(self, rays: Floats) -> tuple[Floats, Mask]:
        x, y, z = np.moveaxis(rays, -1, 0)
        column = (np.arctan2(x, z) * self.width / math.tau + self.cx).clip(0, self.width - 1)
        row = np.arctan2(y, np.hypot(x, z)) * self.width / math.tau + self.cy
        return np.stack([column, row], axis=-1), (row >= 0) & (row <= self.height - 1)


@dataclass(frozen=True)
class Frame:
    """One picture, and where odometry says that it was taken."""

    image: Image
    camera: Camera
    odom_from_optical: Floats
    depth: Floats | None = None
    """Metres along the optical axis, registered to `image`; NaN where unknown."""

    @property
    def facing(self) -> float:
        """The bearing of the optical axis."""
        return float(angle_of(self.odom_from_optical[:2, 2]))

    @property
    def sweep(self) -> float:
        """Radians of horizon in the picture: its width, or its height for a camera on its side."""
        if isinstance(self.camera, Sphere):
            return math.tau
        rays = self.camera.border[:4] @ self.odom_from_optical[:3, :3].T
        ground = rays[:, 0] + 1j * rays[:, 1]
        return float(np.abs(np.angle(ground[::2] / ground[1::2])).max())
