"""The words that the trained networks read and write."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from scoa_ros.guide.lexicon import plain_words

PAD, UNKNOWN, END = range(3)
LONGEST = 80


def tokens_of(text: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+|[.,]", text.lower())[:LONGEST]


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        self.words, self._numbers = words, {word: n for n, word in enumerate(words)}

    @classmethod
    def of(cls, texts: Iterable[str], least: int = 4) -> "Vocabulary":
        counts = Counter(token for text in texts for token in tokens_of(text))
        return cls(["", "?", "$", *(word for word, n in counts.most_common() if n >= least)])

    @property
    def plain(self) -> list[str]:
        """Each word as a caption would have it."""
        return [" ".join(plain_words(word)) for word in self.words]

    def encode(self, texts: Sequence[str]) -> Tensor:
        rows = [[*(self._numbers.get(t, UNKNOWN) for t in tokens_of(text)), END] for text in texts]
        return nn.utils.rnn.pad_sequence(list(map(torch.tensor, rows)), batch_first=True)

    def decode(self, tokens: Tensor) -> list[str]:
        rows = ([*row, END] for row in tokens.tolist())
        return [" ".join(self.words[token] for token in row[: row.index(END)]) for row in rows]


class Reader(nn.Module):
    """An LSTM in each direction over padded rows. Packing them is several times slower on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward, self.backward = (
            nn.LSTM(inputs, hidden // 2, batch_first=True) for _ in range(2)
        )

    def forward(self, rows: Tensor, real: Tensor) -> Tensor:
        flip = (real.sum(1, keepdim=True) - 1 - torch.arange(real.shape[1])) % real.shape[1]
        each = torch.arange(len(rows))[:, None]
        return torch.cat([self.onward(rows)[0], self.backward(rows[each, flip])[0][each, flip]], -1)
