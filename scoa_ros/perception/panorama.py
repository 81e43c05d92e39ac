"""The panorama, and the paper's 36 views of it."""

import math
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps

from scoa_ros.arrays import Floats, Image, Ints, Mask
from scoa_ros.errors import ScoaError
from scoa_ros.geometry.camera import BODY_FROM_OPTICAL, Camera
from scoa_ros.geometry.pose import Pose, angle_of, length_of, wrap

MAX_WIDTH = 3072
"""Finer panoramas show the detector nothing more."""
MAX_PHOTOGRAPH_PIXELS = 140_000_000

HEADINGS = np.radians(np.arange(0, 360, 5))
VIEW_HEADINGS = wrap(-np.radians(30.0) * (np.arange(36) % 12))
"""Clockwise from straight ahead, in Matterport's order."""
VIEW_ELEVATIONS = np.radians(30.0) * (np.arange(36) // 12 - 1)
VIEW_CAMERA = Camera.pinhole(640, 480, 2 * math.atan(math.tan(math.radians(30)) * 4 / 3))
"""60 degrees from top to bottom."""


@dataclass(frozen=True)
class Panorama:
    """An equirectangular 2:1 picture with straight ahead in its middle and left on its left."""

    image: Image
    """Black where the camera saw nothing."""
    covered: Mask
    ranges: Floats | None = None
    """From a depth camera: metres over the floor to what each pixel shows, or NaN."""

    @classmethod
    def read(cls, path: Path) -> "Panorama":
        """A 360-degree photograph. Pure black rows and columns count as not covered."""
        try:
            with Pillow.open(path) as file:
                if file.width * file.height > MAX_PHOTOGRAPH_PIXELS:
                    raise Pillow.DecompressionBombError
                file.draft("RGB", (MAX_WIDTH, MAX_WIDTH // 2))
                upright = ImageOps.exif_transpose(file)
                if upright.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
                    upright = Pillow.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
                image = np.asarray(upright.convert("RGB"))
        except Pillow.DecompressionBombError as error:
            limit = MAX_PHOTOGRAPH_PIXELS // 10**6
            raise ScoaError(f"{path} has over {limit} megapixels. Scale it down.") from error
        except OSError as error:
            reason = error.strerror or "it is damaged or not a picture"
            raise ScoaError(f"Cannot read {path}: {reason}. Give a whole JPEG or PNG.") from error
        height, width = image.shape[:2]
        if abs(width / height - 2) > 0.05:
            raise ScoaError(
                f"{path} is {width}x{height}, so it is not a 360-degree picture. "
                "Give an equirectangular one, twice as wide as it is high."
            )
        half = min(width, MAX_WIDTH) // 2
        return cls._of(cv2.resize(image, (2 * half, half), interpolation=cv2.INTER_AREA))

    @classmethod
    def of_jpeg(cls, jpeg: bytes) -> "Panorama":
        """One that `jpeg` wrote."""
        if not jpeg or (image := cv2.imdecode(np.frombuffer(jpeg, np.uint8), 1)) is None:
            raise ScoaError("A stored panorama is damaged.")
        return cls._of(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))

    @classmethod
    def _of(cls, image: Image) -> "Panorama":
        lit = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) > 2
        return cls(image, np.outer(lit.any(axis=1), lit.any(axis=0)))

    def pixels(self, headings: Floats, elevations: Floats) -> tuple[Floats, Floats]:
        """The column and row in each direction."""
        height = len(self.image)
        columns = ((math.pi - headings) % math.tau) * (height / math.pi) - 0.5
        rows = (math.pi / 2 - elevations) * (height / math.pi) - 0.5
        return np.asarray(columns, np.float32), np.asarray(rows, np.float32)

    def cells(self, headings: Floats, elevations: Floats) -> tuple[Ints, Ints]:
        """The nearest pixel in each direction, as an index into the arrays."""
        columns, rows = (np.rint(axis).astype(int) for axis in self.pixels(headings, elevations))
        return rows.clip(0, len(self.image) - 1), columns % self.image.shape[1]

    def sample(self, headings: Floats, elevations: Floats) -> Image:
        """The picture whose pixels lie in these directions."""
        maps = self.pixels(headings, elevations)
        return cv2.remap(self.image, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)

    def view(self, heading: float, elevation: float = 0, camera: Camera = VIEW_CAMERA) -> Image:
        headings, elevations = _directions(camera, elevation)
        return self.sample(headings + heading, elevations)

    def views(self) -> list[Image]:
        return [self.view(*view) for view in zip(VIEW_HEADINGS, VIEW_ELEVATIONS, strict=True)]

    def view_mask(self) -> Mask:
        """Which of the 36 views the camera covered for the most part."""
        coarse = VIEW_CAMERA.resized(16, 12)
        shares = []
        for heading, elevation in zip(VIEW_HEADINGS, VIEW_ELEVATIONS, strict=True):
            headings, elevations = _directions(coarse, elevation)
            shares.append(self.covered[self.cells(headings + heading, elevations)].mean())
        return np.array(shares) > 0.6

    def horizon(self) -> Mask:
        """Which of `HEADINGS` the camera covered, at any elevation."""
        return np.asarray(self.covered[:, self.cells(HEADINGS, HEADINGS)[1]].any(axis=0))

    def turned(self, angle: float) -> "Panorama":
        """Centred on that heading."""
        roll = partial(np.roll, shift=round(angle / math.pi * len(self.image)), axis=1)
        return Panorama(roll(self.image), roll(self.covered))

    def jpeg(self) -> bytes:
        return cv2.imencode(".jpg", cv2.cvtColor(self.image, cv2.COLOR_RGB2BGR))[1].tobytes()


def nearest_view(heading: float, elevation: float = 0.0) -> int:
    return int(np.hypot(wrap(VIEW_HEADINGS - heading), VIEW_ELEVATIONS - elevation).argmin())


def looking(heading: float, elevation: float) -> Floats:
    """The transform from the optical frame of a camera that points this way."""
    tilt = np.eye(4)
    tilt[:3, :3] = cv2.Rodrigues(np.array([0.0, -elevation, 0.0]))[0]
    return Pose(0, 0, heading).matrix @ tilt @ BODY_FROM_OPTICAL


@cache
def _directions(camera: Camera, elevation: float) -> tuple[Floats, Floats]:
    rays = (camera.rays() @ looking(0, elevation)[:3, :3].T).astype(np.float32)
    return angle_of(rays), np.arctan2(rays[..., 2], length_of(rays))
