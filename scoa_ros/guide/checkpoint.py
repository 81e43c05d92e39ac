"""What `scoa train guide` makes, as one safetensors file."""

import json
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import nn

from scoa_ros.errors import ScoaError
from scoa_ros.files import write_atomically
from scoa_ros.guide.baselines.follower import Follower
from scoa_ros.guide.baselines.matchers import Matcher, Scan
from scoa_ros.guide.baselines.speaker import Speaker
from scoa_ros.guide.baselines.words import Vocabulary
from scoa_ros.guide.locator import Locator

FORMAT = "scoa-guide/1"
SPEAKERS = "seq2seq", "bleu", "bertscore", "follower"
"""As first trained, and then by the reward of its REINFORCE."""
_FIX = "Give a file that `scoa train guide` wrote."


class Trained(nn.Module):
    def __init__(self, words: list[str], concepts: list[str]) -> None:
        super().__init__()
        self.vocabulary, self.concepts = Vocabulary(words), concepts
        self.locator, self.follower = Locator(), Follower(self.vocabulary, concepts)
        self.matchers = nn.ModuleDict({"lstm": Matcher(len(words)), "scan": Scan(len(words))})
        self.speakers = nn.ModuleDict({name: Speaker(len(words)) for name in SPEAKERS})

    def save(self, path: Path, **notes: str) -> None:
        notes |= {"format": FORMAT, "words": json.dumps([self.vocabulary.words, self.concepts])}
        write_atomically(path, safetensors.torch.save(self.state_dict(), notes))

    @classmethod
    def load(cls, path: Path) -> "Trained":
        if not (path := path.expanduser()).is_file():
            raise ScoaError(f"The checkpoint {path} is missing. {_FIX}")
        try:
            with safe_open(path, "pt") as file:
                notes = file.metadata() or {}
            if notes.get("format") != FORMAT:
                raise ScoaError(
                    f"{path} has the format {notes.get('format')}, not {FORMAT}. {_FIX}"
                )
            trained = cls(*json.loads(notes["words"]))
            trained.load_state_dict(safetensors.torch.load_file(path))
        except (SafetensorError, OSError, RuntimeError, KeyError, TypeError, ValueError) as error:
            raise ScoaError(f"{path} is damaged or not a checkpoint. {_FIX}") from error
        return trained.eval()
