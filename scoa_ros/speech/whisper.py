"""Whisper, for a few seconds of English."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.special import softmax
from tokenizers import Tokenizer

from scoa_ros.arrays import Floats
from scoa_ros.pretrained.store import Source, converted
from scoa_ros.pretrained.tower import Tower
from scoa_ros.speech.sound import RATE

WHISPER = Source(
    "openai/whisper-tiny.en",
    "87c7102498dcde7456f24cfd30239ca606ed9063",
    "scoa_ros.speech.export",
    1,
)
_CONTEXT = 10 * RATE
"""A third of the 30 s that Whisper was trained on is as good for a short reply, and far quicker."""
_WINDOW, _HOP = 400, 160
_END, _PROMPT = 50256, [50257, 50362]
_EXPECTED, _FAVOUR = ("yes", "no", "stop"), 6


class Whisper:
    def __init__(self, models: Path | None = None) -> None:
        folder = converted(WHISPER, models)
        self._encoder = Tower(folder / "encoder.xml", 0, int8_activations=True)
        self._decoder = Tower(folder / "decoder.xml", 1, int8_activations=True)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with np.load(folder / "tables.npz") as tables:
            self._mel, self._banned = tables["mel"].astype(np.float32), tables["banned"]
        self.transcribe(np.zeros(RATE, np.float32))  # The first call is slow.

    def transcribe(self, sound: Floats) -> tuple[str, float]:
        heard = self._encoder(self._spectrogram(sound[:_CONTEXT]))
        tokens, confidence = list(_PROMPT), 1.0
        for _ in range(4 + 5 * len(sound) // RATE):
            logits = self._decoder(np.array([tokens]), *heard)[0][0]
            logits[self._banned] = -np.inf
            chances = softmax(logits[: _END + 1])
            likeliest = np.argpartition(-chances, 12)[:12].tolist()
            words = {token: self._word(token) for token in likeliest}
            # "No" and "no" are one guess, and "no" is a likelier reply than "now" or "know".
            weights: dict[str, float] = defaultdict(float)
            for token, word in words.items():
                weights[word] += chances[token]
            expected = _EXPECTED if len(tokens) == len(_PROMPT) else ()
            word = max(weights, key=lambda w: weights[w] * (_FAVOUR if w in expected else 1))
            token = max((t for t in likeliest if words[t] == word), key=lambda t: chances[t])
            if token == _END:
                break
            tokens.append(token)
            if word.isalpha():
                share = weights[word] * (_FAVOUR if word in expected else 1)
                confidence = min(confidence, float(share / (share + 1 - weights[word])))
        return self._tokenizer.decode(tokens).strip(), confidence

    def _word(self, token: int) -> str:
        return str(self._tokenizer.decode([token])).strip().lower()

    def _spectrogram(self, sound: Floats) -> Floats:
        """Whisper's log-mel features of the sound at a fixed loudness, and silence after it."""
        padded = np.pad(sound * 0.5 / (np.abs(sound).max() + 1e-6), (_WINDOW // 2, _WINDOW))
        frames = np.lib.stride_tricks.sliding_window_view(padded, _WINDOW)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW + 1)[:-1])) ** 2
        mel = np.zeros((_CONTEXT // _HOP, self._mel.shape[1]), np.float32)
        mel[: len(power)] = (power @ self._mel)[: len(mel)]
        level = np.log10(np.maximum(mel, 1e-10))
        return np.asarray((np.maximum(level, level.max() - 8).T[None] + 4) / 4)
