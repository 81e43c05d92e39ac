"""The one way in which a search waits: with a deadline, and ready to be cancelled."""

import time
from collections.abc import Callable
from typing import TypeVar

from scoa_ros.errors import CancelledError

T = TypeVar("T")


class Waiter:
    def __init__(self) -> None:
        self.cancelled = ""
        """Why, once any thread has cancelled the search."""

    def until(self, ready: Callable[[], T], seconds: float) -> T:
        """The first true result of `ready`, or its last one at the deadline."""

        def look() -> T:
            if self.cancelled:
                raise CancelledError(self.cancelled)
            return ready()

        return poll(look, seconds)


def poll(ready: Callable[[], T], seconds: float) -> T:
    deadline = time.monotonic() + seconds
    while not (result := ready()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result
