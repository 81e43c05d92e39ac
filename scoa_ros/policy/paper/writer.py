"""The encoder-decoder that writes a question from a view and two keywords (equation 4)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from scoa_ros.dialogue.templates import DIRECTIONS, OBJECTS, TEMPLATES, worded, words_of

WORDS = ["", *sorted({*words_of(" ".join([*TEMPLATES, *OBJECTS, *DIRECTIONS]))} - {"obj", "dir"})]
"""The first begins and ends a question."""
_WIDTH, _LONGEST, _STEPS, _BATCH = 96, 16, 350, 48


class Writer(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.view = nn.Linear(features, _WIDTH)
        self.keywords = nn.Embedding(len(OBJECTS) + len(DIRECTIONS), _WIDTH)
        self.encoder = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.words = nn.Embedding(len(WORDS), _WIDTH)
        self.decoder = nn.LSTM(2 * _WIDTH, _WIDTH, batch_first=True)
        self.out = nn.Linear(_WIDTH, len(WORDS))

    def forward(self, views: Tensor, things: Tensor, directions: Tensor, said: Tensor) -> Tensor:
        """The logits of the word that follows each of those `said`."""
        keywords = self.keywords(torch.stack([things, directions + len(OBJECTS)], dim=1))
        seen = self.view(nn.functional.normalize(views, dim=-1))[:, None]
        _, state = self.encoder(torch.cat([seen, keywords], dim=1))
        gist = state[0][0, :, None].expand(-1, said.shape[1], -1)
        return self.out(self.decoder(torch.cat([self.words(said), gist], dim=-1), state)[0])

    @torch.no_grad()
    def write(self, views: Tensor, things: Tensor, directions: Tensor) -> list[str]:
        said = torch.zeros(len(views), 1, dtype=torch.long)
        for _ in range(_LONGEST):
            following = self(views, things, directions, said)[:, -1:].argmax(-1)
            said = torch.cat([said, following], dim=1)
        rows = ([*row[1:], 0] for row in said.tolist())
        return [" ".join(WORDS[word] for word in row[: row.index(0)]) for row in rows]


def questions(views: Tensor, things: Tensor, seed: int) -> list[str]:
    """Trains a writer on these views and their objects. Gives its question for each object and
    direction, written from the mean of that object's views."""
    torch.manual_seed(seed)
    rng, writer = np.random.default_rng(seed), Writer(views.shape[1])
    showing = [torch.where(things == thing)[0] for thing in range(len(OBJECTS))]
    showing = [rows if len(rows) else torch.arange(len(views)) for rows in showing]
    optimiser = torch.optim.Adam(writer.parameters(), 8e-3)
    for step in range(_STEPS):
        keywords = rng.integers((len(OBJECTS), len(DIRECTIONS)), size=(_BATCH, 2))
        rows = [showing[thing][rng.integers(len(showing[thing]))] for thing in keywords[:, 0]]
        texts = [["", *words_of(worded(*pair)), ""] for pair in keywords]
        said = pad_sequence([torch.tensor([WORDS.index(w) for w in text]) for text in texts], True)
        logits = writer(views[torch.stack(rows)], *torch.from_numpy(keywords).T, said[:, :-1])
        optimiser.zero_grad()
        cross_entropy(logits.mT, said[:, 1:]).backward()
        optimiser.param_groups[0]["lr"] = 8e-3 * min(1, 2 * (1 - step / _STEPS))
        optimiser.step()
    pairs = torch.cartesian_prod(torch.arange(len(OBJECTS)), torch.arange(len(DIRECTIONS)))
    means = torch.stack([views[rows].mean(0) for rows in showing])
    return writer.write(means[pairs[:, 0]], *pairs.T)
