"""Each command as a user runs it, start-up included."""

import subprocess
import sys
import tempfile
from pathlib import Path

from scoa_ros.errors import ScoaError
from scoa_ros.evaluation.bench.sizes import Timings, timed

_HOUSE = "--house", "1500001"


def commands(models: Path | None) -> Timings:
    """What is set up on first use is left out, by a run before the one that is timed."""

    def run(*words: object, warm: bool = False, pretrained: bool = True) -> float:
        line = [sys.executable, "-m", "scoa_ros", *map(str, words)]
        line += ["--models", str(models)] if models and pretrained else []

        def once() -> None:
            done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if done.returncode > 1:
                raise ScoaError(f"`scoa {words[0]}` failed. {done.stderr.strip()[-400:]}")

        return [timed(once) for _ in range(1 + warm)][-1]

    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        yield "scoa --help", run("--help", warm=True, pretrained=False)
        for size, target in ("short", "sofa"), ("long", "giraffe"):
            here = out / size
            yield f"scoa demo, {size}", run("demo", *_HOUSE, "--target", target, "--out", here)
            bag, pictures = next(here.glob("bag-*")), sorted(here.glob("panorama-*.jpg"))
            about = f"its {len(pictures)} panoramas"
            yield f"scoa check, {about}", run("check", bag, pretrained=False)
            yield f"scoa replay, {about}", run("replay", bag, "--target", target, "--out", out)
            yield f"scoa look, {about}", run("look", *pictures, "--labels", target)
        yield "scoa guide", run("guide", *_HOUSE, "--person", "simulated", "--out", out, warm=True)
        subprocess.run(["espeak-ng", "-w", reply := out / "reply.wav", "yes"], check=True)
        yield "scoa hear", run("hear", reply, "--recognizer", "whisper", warm=True)
