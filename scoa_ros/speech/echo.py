"""Taking the robot's own voice out of what its microphone heard."""

import numpy as np
from scipy.ndimage import maximum_filter
from scipy.signal import correlate, istft, stft

from scoa_ros.arrays import Floats
from scoa_ros.speech.sound import RATE

LATEST = 0.6
"""Seconds by which a loudspeaker and a microphone together may lag."""
_WINDOW, _HOP = 512, 256
_TAPS = 14
"""Hops of the room's response that are modelled: a fifth of a second."""
_LEFT_OVER = 0.03
RINGING = 0.7
"""Seconds for which a room may repeat the robot's last word."""


def lag(heard: Floats, played: Floats) -> int:
    """The sample of `heard` at which `played` begins; 0 if it is not there, as with a headset."""
    # Differences flatten the spectrum, so that the voice's pitch makes no false peaks.
    likeness = np.abs(correlate(np.diff(heard), np.diff(played))[len(played) - 2 :])
    likeness = likeness[: int(LATEST * RATE)]
    return int(likeness.argmax()) if likeness.max() > 12 * np.median(likeness) + 1e-9 else 0


def without_echo(heard: Floats, played: Floats, start: int) -> Floats:
    """Least squares, frequency by frequency: what `played` explains is removed. The person's
    voice is no function of it, and stays."""
    if len(heard) < _WINDOW:
        return heard
    source = np.pad(played, (start, len(heard)))[: len(heard)]
    spectra = stft(np.stack([heard, source]), nperseg=_WINDOW, noverlap=_WINDOW - _HOP)[2]
    padded = np.pad(spectra[1], ((0, 0), (_TAPS - 2, 1)))
    past = np.lib.stride_tricks.sliding_window_view(padded, _TAPS, axis=1)
    rest = spectra[0][..., None]
    for _ in range(3):
        # Moments at which the person speaks count for less in the next fit.
        power = np.abs(rest) ** 2
        weighted = (past / (power + power.mean(axis=1, keepdims=True) / 10 + 1e-12)).conj()
        normal = weighted.swapaxes(1, 2) @ past
        ridge = 1e-4 * np.abs(normal).max(axis=(1, 2), keepdims=True) + 1e-12
        room = np.linalg.solve(
            normal + ridge * np.eye(_TAPS), weighted.swapaxes(1, 2) @ spectra[0][..., None]
        )
        rest = spectra[0][..., None] - past @ room
    # What is left of the echo is a small share of it, and lingers as the room does.
    removed = maximum_filter(np.abs(spectra[0] - rest[..., 0]) ** 2, (3, 5), origin=(0, 1))
    gain = (1 - _LEFT_OVER * removed / (np.abs(rest[..., 0]) ** 2 + 1e-12)).clip(0)
    cleaned = istft(rest[..., 0] * gain, nperseg=_WINDOW, noverlap=_WINDOW - _HOP)[1]
    return np.asarray(cleaned[: len(heard)], np.float32)


def after_ringing(sound: Floats) -> Floats:
    """Sound that follows the robot's last word, less its start for as long as that only dies away.
    Left in, the ringing of "...or a no?" is heard as "no"."""
    power = (sound[: len(sound) // _WINDOW * _WINDOW].reshape(-1, _WINDOW) ** 2).mean(axis=1)
    rises = np.flatnonzero(power > 4 * np.minimum.accumulate(power) + 1e-9)
    return sound[max(rises[0] - 1, 0) * _WINDOW :] if len(rises) else sound[-_WINDOW:]
