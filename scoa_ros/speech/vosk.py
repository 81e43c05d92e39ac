"""Vosk, and its English model."""

import json
import shutil
import sys
import zipfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import vosk
from tqdm import tqdm

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.files import cached
from scoa_ros.speech.sound import RATE

MODEL = "vosk-model-small-en-us-0.15"


class Vosk:
    def __init__(self, folder: Path) -> None:
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(folder))
        except Exception as error:  # Vosk raises no narrower kind.
            raise ScoaError(f"{folder} is not a whole Vosk model. Unpack it again.") from error
        # No grammar: with a small one, Vosk turns any speech into "yes" or "no".
        self._engine = vosk.KaldiRecognizer(self._model, RATE)
        self._engine.SetWords(True)

    def transcribe(self, sound: Floats) -> tuple[str, float]:
        samples = np.pad(sound.clip(-1, 1) * 32767, RATE // 5).astype("<i2").tobytes()
        ended = [self._engine.Result()] if self._engine.AcceptWaveform(samples) else []
        parts = [json.loads(part) for part in [*ended, self._engine.FinalResult()]]
        words = [word for part in parts for word in part.get("result", [])]
        return " ".join(word["word"] for word in words), min([1, *(w["conf"] for w in words)])


def english_model(models: Path | None) -> Path:
    if not models:
        return cached(MODEL, _download) / MODEL
    if not (found := sorted(filter(Path.is_dir, models.expanduser().glob("vosk-model*")))):
        raise ScoaError(f"{models} holds no unpacked Vosk model, such as {MODEL}.")
    return found[-1]


def _download(folder: Path) -> None:
    archive = folder / "model.zip"
    try:
        with urlopen(f"{vosk.MODEL_PRE_URL}{MODEL}.zip", timeout=10) as source:
            print(f"Downloading {MODEL}, once.", file=sys.stderr)
            with archive.open("wb") as file, tqdm.wrapattr(file, "write", source.length) as counted:
                shutil.copyfileobj(source, counted)
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(folder)
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise ScoaError(f"Could not download {MODEL} ({error}).") from error
    archive.unlink()
