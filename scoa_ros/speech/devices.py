"""The computer's sound devices, which many robots lack."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scoa_ros.errors import ScoaError


@contextmanager
def sound_system(wanted: str) -> Iterator[Any]:
    """The `sounddevice` module, with its errors put in terms of the `wanted` device."""
    try:
        import sounddevice
    except OSError as error:
        raise ScoaError(f"A {wanted} needs PortAudio. Install libportaudio2.") from error
    try:
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise ScoaError(
            f"No {wanted} works ({error}). Plug one in and make it the default."
        ) from error


def look_again() -> None:
    """PortAudio lists devices only as it starts. No stream may be open."""
    with sound_system("sound device") as system:
        system._terminate()
        system._initialize()
