"""The message types that may have to be generated before they can be imported."""

from scoa_ros.nodes import interfaces

interfaces.load()

from nav2_msgs.action import NavigateToPose, Spin  # noqa: E402
from tf2_msgs.msg import TFMessage  # noqa: E402

__all__ = ["NavigateToPose", "Spin", "TFMessage"]
