"""How like people's directions a text is."""

import math
from collections import Counter
from collections.abc import Sequence

from scoa_ros.guide.baselines.words import tokens_of
from scoa_ros.guide.meanings import Meanings, unit


def bleu(text: str, references: Sequence[str]) -> float:
    """BLEU-4 (Papineni et al., 2002) of one text, with add-one smoothing beyond single words."""
    said, others, score = tokens_of(text), list(map(tokens_of, references)), 1.0
    for size in range(1, 5):
        own, allowed = _runs(said, size), Counter[tuple[str, ...]]()
        for other in others:
            allowed |= _runs(other, size)
        score *= ((own & allowed).total() + (size > 1)) / max(own.total() + (size > 1), 1)
    nearest = min(map(len, others), key=lambda length: abs(length - len(said)))
    return float(score**0.25 * math.exp(min(0, 1 - nearest / max(len(said), 1))))


def bert_scores(texts: Sequence[str], references: Sequence[str], meanings: Meanings) -> list[float]:
    """BERTScore's F1 (Zhang et al., 2020) on MiniLM's tokens, with no weighting or rescaling."""
    tokens = {text: unit(rows) for text, rows in meanings.by_token([*texts, *references])}
    cosines = (tokens[one] @ tokens[other].T for one, other in zip(texts, references, strict=True))
    pairs = ((each.max(axis=1).mean(), each.max(axis=0).mean()) for each in cosines)
    return [float(2 * precision * recall / (precision + recall)) for precision, recall in pairs]


def _runs(tokens: list[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[first:] for first in range(size)), strict=False))
