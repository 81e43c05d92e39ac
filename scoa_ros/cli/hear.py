"""`scoa hear`."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from scoa_ros.dialogue.replies import Aside, Reply
from scoa_ros.errors import ScoaError
from scoa_ros.speech.listening import Listener
from scoa_ros.speech.recognisers import recogniser
from scoa_ros.speech.sound import recording

ANSWERS = ("yes", "no")


def run(arguments: Namespace) -> list[dict[str, str]]:
    files = [file for path in arguments.recordings for file in _files(path)]
    for file in files:
        next(recording(file))  # So that a bad file is refused before the long work.
    listener = Listener(recogniser(arguments.recognizer, arguments.models, print))
    results = [hear(listener, file) for file in tqdm(files, desc="Listening", unit="file", delay=2)]
    if arguments.json and (lines := score(results)):
        print(*lines, sep="\n", file=sys.stderr)
    return results


def hear(listener: Listener, file: Path) -> dict[str, str]:
    """As after a question, the first utterance decides, and "stop" counts at any time."""
    listener.reset()
    heard = [utterance for block in recording(file) for utterance in listener.hear(block)]
    meanings = [said.meaning for said in heard if said.meaning is not Aside.HESITATION]
    first = meanings[0] if meanings and isinstance(meanings[0], Reply) else Reply.NONE
    reply = Reply.STOP if Reply.STOP in meanings else first
    return {"file": str(file), "text": " ".join(said.text for said in heard), "reply": reply.value}


def score(results: list[dict[str, str]]) -> list[str]:
    """A file's folder says what is in it: yes, no, or else no answer."""
    tally: Counter[str] = Counter()
    for result in results:
        truth, reply = Path(result["file"]).absolute().parent.name.lower(), result["reply"]
        if truth in ANSWERS:
            tally.update(
                answers=1, right=reply == truth, flipped=reply in ANSWERS and reply != truth
            )
        else:
            tally.update(others=1, mistaken=reply in ANSWERS)
    rows = [
        ("Yes and no right", "right", "answers"),
        ("Flipped", "flipped", "answers"),
        ("Other sounds taken as an answer", "mistaken", "others"),
    ]
    return [
        f"{name}: {tally[part]:d} of {tally[whole]} ({tally[part] / tally[whole]:.1%})"
        for name, part, whole in rows
        if tally["answers"] and tally[whole]
    ]


def describe(results: list[dict[str, str]]) -> str:
    lines = [f"{result['reply']:<7}{result['file']}  {result['text']!r}" for result in results]
    return "\n".join(lines + score(results))


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Names that begin with a dot are a file manager's own, such as macOS's "._take1.wav".
    files = sorted(f for f in path.rglob("[!.]*") if f.suffix.lower() in (".wav", ".flac"))
    if not files:
        raise ScoaError(f"{path} holds no WAV or FLAC file. Give recordings, or their folder.")
    return files
