"""Stand-ins for `nav2_msgs` and `tf2_msgs`, which have no wheel, for computers with no ROS."""

import ctypes
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from scoa_ros.errors import ScoaError
from scoa_ros.files import cached, shipped

_MANIFEST = """<package format="3">
  <name>{}</name><version>0.0.0</version><description>Stand-in</description>
  <maintainer email="maintainers@scoa-ros.example">scoa_ros</maintainer>
  <license>Apache-2.0</license><member_of_group>rosidl_interface_packages</member_of_group>
</package>"""


def require_ros() -> None:
    if not find_spec("rclpy"):
        raise ScoaError(
            "ROS 2 is not installed. Source your ROS 2 set-up, or install this package with its "
            "`ros` extra, as `make install` does."
        )


def load() -> None:
    """Makes both packages importable. Real ones are never shadowed."""
    require_ros()
    for package in "tf2_msgs", "nav2_msgs":
        if find_spec(package):
            continue
        if not find_spec("ros_wheels_bootstrapper"):
            name = f"ros-{os.environ.get('ROS_DISTRO', 'jazzy')}-{package.replace('_', '-')}"
            raise ScoaError(f"Your ROS 2 has no {package}. Install {name}.")
        import rclpy  # noqa: F401  # It loads the libraries that ours are linked to.

        tag = f"{sys.implementation.cache_tag}-rclpy-{version('ros-rclpy')}"
        folder = cached(f"{package}-{tag}", partial(_build, package))
        sys.path.append(str(folder / "python"))
        # ROS opens these by name alone, which finds those that are open already.
        for pattern in "*generator_c.so", "*typesupport*.so", "*generator_py.so":
            for library in folder.glob(f"lib/{pattern}"):
                ctypes.CDLL(str(library))


def _build(package: str, folder: Path) -> None:
    print(f"Generating {package}, once.", file=sys.stderr)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    variables = dict(os.environ, AMENT_PREFIX_PATH=sys.prefix, PATH=path)
    with tempfile.TemporaryDirectory() as name:
        source, build = Path(name) / "source", Path(name) / "build"
        shutil.copytree(shipped("config/interfaces") / package, source)
        shutil.copy(shipped("config/interfaces/CMakeLists.txt.in"), source / "CMakeLists.txt")
        (source / "package.xml").write_text(_MANIFEST.format(package))
        settings = {
            "PACKAGE": package,
            "CMAKE_PREFIX_PATH": sys.prefix,
            "CMAKE_INSTALL_PREFIX": folder,
            "Python3_EXECUTABLE": sys.executable,
            "PYTHON_INSTALL_DIR": "python",
            "BUILD_TESTING": "OFF",
        }
        configure = ["-S", source, "-B", build, *(f"-D{k}={v}" for k, v in settings.items())]
        make = ["--build", build, "--parallel", str(os.cpu_count()), "--target", "install"]
        for arguments in configure, make:
            step = subprocess.run(
                ["cmake", *map(str, arguments)], env=variables, capture_output=True, text=True
            )
            if step.returncode:
                raise ScoaError(
                    f"Could not generate {package}. It needs a C++ compiler and Python's headers: "
                    f"apt install build-essential python3-dev\n{step.stderr[-1500:]}"
                )
