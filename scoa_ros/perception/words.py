"""The detector's two models, and the embeddings that their text towers give to names."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save
from tokenizers import Tokenizer
from tqdm import tqdm

from scoa_ros.arrays import Floats
from scoa_ros.files import write_atomically
from scoa_ros.perception.vocabulary import EVERYDAY, singular
from scoa_ros.pretrained.store import Source, converted
from scoa_ros.pretrained.tower import Tower


@dataclass(frozen=True)
class Seer(Source):
    prompts: tuple[str, ...]
    """A name's embedding is the mean over these."""
    embedded: tuple[str, ...] = EVERYDAY
    """Names whose embeddings are stored with the model."""


OWL_VIT = Seer(
    "google/owlvit-base-patch32",
    "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    "scoa_ros.perception.export",
    version=1,
    prompts=("a {}", "a photo of a {}", "a photo of the large {}.", "a photo of the small {}."),
)
SIGLIP = Seer(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "scoa_ros.perception.export",
    version=1,
    prompts=("{}", "a photo of a {}", "a {} in a room"),
)


class Words:
    """Unit text embeddings of names, from one model's text tower."""

    def __init__(self, source: Seer, folder: Path, threads: int) -> None:
        self._prompts = source.prompts
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._load = partial(Tower, folder / "text.xml", threads)
        self.everyday: Floats = np.load(folder / "everyday.npy")
        self._known = dict(zip(source.embedded, self.everyday, strict=True))

    def __getitem__(self, name: str) -> Floats:
        if name not in self._known:
            self.learn([name])
        return self._known[name]

    def learn(self, names: Iterable[str]) -> None:
        """The tower is let go afterwards: it takes 150 MB, and is wanted once in a search."""
        tower = cache(self._load)
        for name in names:
            if name not in self._known:
                self._known[name] = embed_name(name, self._prompts, self._tokenizer, tower())


def embeddings_of(names: Iterable[str], models: Path | None) -> dict[str, Floats]:
    """OWL-ViT's, of many names. They are kept beside the model, since each takes a while."""
    folder, wanted = converted(OWL_VIT, models), list(dict.fromkeys(names))
    known = load_file(file) if (file := folder / "names.safetensors").exists() else {}
    if lacking := [name for name in dict.fromkeys(map(singular, wanted)) if name not in known]:
        words = Words(OWL_VIT, folder, 0)
        words.learn(tqdm(lacking, desc="Embedding names", unit="name"))
        known |= {name: words[name] for name in lacking}
        write_atomically(file, save(known))
    return {name: known[singular(name)] for name in wanted}


def embed_name(name: str, prompts: tuple[str, ...], tokenizer: Tokenizer, tower: Tower) -> Floats:
    tokens = np.array([tokenizer.encode(prompt.format(name)).ids for prompt in prompts])
    mean = tower(tokens)[0].mean(axis=0)
    return np.asarray(mean / np.linalg.norm(mean))
