"""The paper's trained locators. A view is the embedding of its caption, for want of pictures."""

import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu, normalize

from scoa_ros.guide.baselines.words import PAD, Reader
from scoa_ros.guide.clues import Index
from scoa_ros.guide.meanings import SIZE

_HIDDEN = 64


class Matcher(nn.Module):
    """Gives the logits of texts x places. A text's LSTM and a place's mean view go to a network."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embed, self.reader = nn.Embedding(words, _HIDDEN), Reader(_HIDDEN, _HIDDEN)
        self.view = nn.Linear(SIZE, _HIDDEN)
        self.score = nn.Sequential(nn.Linear(_HIDDEN, 32), nn.SiLU(), nn.Linear(32, 1))

    def forward(self, tokens: Tensor, index: Index) -> Tensor:
        real = tokens != PAD
        words = self.reader(self.embed(tokens), real)
        return self.match(words, real / real.sum(1, keepdim=True), index)

    def match(self, words: Tensor, shares: Tensor, index: Index) -> Tensor:
        places = self.view(16 * torch.from_numpy(index.gists))
        return self.score((shares[:, None] @ words) * places * 4)[..., 0]


class Scan(Matcher):
    """Stacked cross-attention (Lee et al., 2018), text to image: each word attends over a place's
    eight sectors, and the score is the mean cosine of the words with what they attend to."""

    def match(self, words: Tensor, shares: Tensor, index: Index) -> Tensor:
        lines = self.view(16 * torch.from_numpy(index.lines))
        parts = normalize(lines[index.atlas.seen[:, :24]].unflatten(1, (8, 3)).mean(2), dim=-1)
        cosines = torch.einsum("nsh,bwh->nbws", parts, normalize(words, dim=-1))
        attention = (
            9 * normalize(leaky_relu(cosines, 0.1) * (shares > 0)[..., None], dim=2)
        ).softmax(-1)
        flat = attention.flatten(1, 2)
        sizes = ((flat @ (parts @ parts.mT)) * flat).sum(-1).sqrt().view(cosines.shape[:3])
        return 20 * ((attention * cosines).sum(-1) / sizes * shares).sum(-1).T
