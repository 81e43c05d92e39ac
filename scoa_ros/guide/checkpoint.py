"""What `scoa train guide` makes, as one safetensors file."""

import json
from pathlib import Path

import safetensors.torch
from torch import Tensor, nn

from scoa_ros.files import write_atomically
from scoa_ros.guide.baselines.follower import Follower
from scoa_ros.guide.baselines.matchers import Matcher, Scan
from scoa_ros.guide.baselines.speaker import Speaker
from scoa_ros.guide.baselines.words import Vocabulary
from scoa_ros.guide.locator import Locator
from scoa_ros.policy.weights import opened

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
        def built(notes: dict[str, str], weights: dict[str, Tensor]) -> "Trained":
            trained = cls(*json.loads(notes["words"]))
            trained.load_state_dict(weights)
            return trained

        return opened(path, [FORMAT], built, _FIX)
