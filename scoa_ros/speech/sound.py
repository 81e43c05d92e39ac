"""Sound as the robot hears it: one channel of float32 at 16 kHz."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError

RATE = 16_000
BLOCK_SECONDS = 0.032
MAX_FILE_SECONDS = 3600


def converter(rate: float) -> Callable[[Floats], Floats]:
    """From successive blocks of frames x channels, at any rate."""
    stream = soxr.ResampleStream(rate, RATE, 1, quality="MQ")
    return lambda block: stream.resample_chunk(np.nan_to_num(block).mean(axis=1, dtype=np.float32))


def recording(path: Path) -> Iterator[Floats]:
    """A WAV or FLAC file as a microphone would give it, and then a second of silence."""
    try:
        with path.open("rb") as raw, soundfile.SoundFile(raw) as file:
            if file.frames > MAX_FILE_SECONDS * file.samplerate:
                raise ScoaError(f"{path} is over an hour long. Cut it into single replies.")
            convert = converter(file.samplerate)
            size = round(BLOCK_SECONDS * file.samplerate) or 1
            yield from map(convert, file.blocks(size, dtype="float32", always_2d=True))
            yield convert(np.zeros((file.samplerate, 1)))
    except (OSError, soundfile.SoundFileError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged or not a sound file"
        raise ScoaError(f"Cannot read {path}: {reason}. Give a WAV or FLAC file.") from error
