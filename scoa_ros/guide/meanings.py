"""What words and sentences mean, as MiniLM's embeddings."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from scoa_ros.arrays import Floats
from scoa_ros.pretrained.store import Source, converted
from scoa_ros.pretrained.tower import Tower

MINI_LM = Source(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "scoa_ros.guide.export",
    version=1,
)
SIZE = 384
_BATCH = 32


class Meanings:
    def __init__(self, models: Path | None = None) -> None:
        folder = converted(MINI_LM, models)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tower = Tower(folder / "text.xml", 0, int8_activations=True)
        self._known: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each."""
        for text, tokens in self.by_token([text for text in texts if text not in self._known]):
            self._known[text] = unit(tokens.mean(axis=0))
        return np.array([self._known[text] for text in texts], np.float32).reshape(-1, SIZE)

    def by_token(self, texts: Sequence[str]) -> Iterator[tuple[str, Floats]]:
        """Each text once, in any order. Those of one length go together, and need no padding."""
        ids = {text: self._tokenizer.encode(text).ids for text in texts}
        for _, group in groupby(sorted(ids, key=lambda t: len(ids[t])), lambda t: len(ids[t])):
            alike = list(group)
            for batch in (alike[first : first + _BATCH] for first in range(0, len(alike), _BATCH)):
                yield from zip(
                    batch, self._tower(np.array([ids[t] for t in batch]))[0], strict=True
                )


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
