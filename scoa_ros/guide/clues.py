"""How each term and clause of a description fits each place of a house."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from scoa_ros.arrays import Floats
from scoa_ros.guide.atlas import Atlas
from scoa_ros.guide.lexicon import ROOMS, THINGS, clauses, plain_words, term_for, terms
from scoa_ros.guide.meanings import SIZE, Meanings, unit

FACTS = (*ROOMS, *THINGS)
TERM_FEATURES, CLAUSE_FEATURES, SCENE_FEATURES = 20, 12, 2 * SIZE + 2 * len(FACTS)
_MOST_TERMS, _MOST_CLAUSES = 200, 40
_FACT_OF_TERM = {term_for(name): number for number, name in enumerate(FACTS)}


@dataclass(frozen=True)
class Clues:
    terms: list[str]
    by_term: Floats
    """Terms x places x features. The first is a likelihood that needs no training."""
    by_clause: Floats
    known: Floats
    """How surely each term, or one much like it, names something in the house."""


class Index:
    """An atlas, made ready for looking words up in."""

    def __init__(self, atlas: Atlas, meanings: Meanings) -> None:
        self.atlas, self._meanings = atlas, meanings
        pairs = [(term, line) for line, text in enumerate(atlas.lines) for term in terms(text)]
        self._rows = {term: row for row, term in enumerate(dict.fromkeys(t for t, _ in pairs))}
        cells = [self._rows[term] for term, _ in pairs], [line for _, line in pairs]
        named = csr_array((np.ones(len(pairs)), cells), shape=(len(self._rows), len(atlas.lines)))
        places = np.indices(atlas.seen.shape)[0].ravel()
        shape = len(atlas.lines), len(atlas.seen)
        self._held = csr_array((atlas.weights.ravel(), (atlas.seen.ravel(), places)), shape=shape)
        self._counts = (named @ self._held).toarray().astype(np.float32)
        words = [term for term in self._rows if " " not in term]
        self._words, self._word_rows = meanings(words), [self._rows[word] for word in words]
        self.lines = meanings(atlas.lines)
        self._close, self._wide = atlas.close_about, atlas.around(4)

    def counts(self, wanted: list[str]) -> Floats:
        """Terms x places: how much of what was seen there holds each."""
        rows = np.array([self._rows.get(term, -1) for term in wanted], int)
        return np.asarray(self._counts[rows] * (rows >= 0)[:, None])

    @cached_property
    def gists(self) -> Floats:
        """The meaning of all that was seen from each place."""
        return unit(self._held.T @ self.lines).astype(np.float32)

    @cached_property
    def scenes(self) -> Floats:
        """What rooms and near things can be told from."""
        own = np.hstack([2 * self.gists, np.log1p(self.counts(list(map(term_for, FACTS))).T)])
        return np.hstack([own, self._close @ own])

    def clues(self, description: str, facts: Floats) -> Clues:
        """`facts` are the chances of each of `FACTS` at each place."""
        parts = clauses(description)[-_MOST_CLAUSES:]
        places = {term: n / len(parts) for n, part in enumerate(parts) for term in terms(part)}
        said = list(places)[-_MOST_TERMS:]
        single = np.array([" " not in term for term in said], bool)
        alike = np.zeros((len(said), len(self._words)), np.float32)
        alike[single] = self._meanings([term for term in said if " " not in term]) @ self._words.T
        ramps = np.clip((alike - 0.65) * 4, 0, 1), np.clip((alike - 0.45) * 4, 0, 1)
        soft = [(ramp * (alike < 0.99)) @ self._counts[self._word_rows] for ramp in ramps]
        exact = self.counts(said)
        own = np.stack(
            [(count := exact + soft[0] / 2) / (count + 1.2), *np.log1p([exact, *soft]) / 2]
        )
        own, close, wide = self._spread(own)
        usual = own[0].mean(axis=1, keepdims=True)
        fit = np.log((own[0] + close[0] + 0.1) / (2 * usual + 0.1)) * (0.4 + 0.2 * single[:, None])

        fact = np.array([_FACT_OF_TERM.get(term, -1) for term in said], int)
        chance = np.log(facts.T[fact] + 0.02) * (fact >= 0)[:, None] / 2
        is_room = (fact >= 0) & (fact < len(ROOMS))
        order = np.array([places[term] for term in said])
        about = [single, is_room, order, np.full(len(said), np.log1p(len(said)) - 3)]
        by_term = [
            fit,
            *own,
            *close,
            *wide,
            np.log(usual + 0.003) / 3,
            own[1].max(1, keepdims=True),
        ]
        by_term += [chance - chance.mean(axis=1, keepdims=True), *(part[:, None] for part in about)]
        known = np.minimum(exact + soft[0], 1).max(axis=1)
        return Clues(said, _stacked(by_term), self._by_clause(parts), known)

    def destination(self, words: str) -> Floats:
        """How well each place fits; zeros, if the house is not known to have such a thing."""
        wanted, lines = f" {' '.join(plain_words(words))} ", self.atlas.lines
        named = [len(line) * (f" {term_for(line)} " in wanted) for line in lines]
        likeness = (
            self.lines @ self._meanings([" ".join(t for t in terms(words) if " " not in t)])[0]
        )
        # Rooms are all much alike in meaning, and one is no use for another.
        likeness *= [line not in ROOMS and bool(terms(words)) for line in lines]
        line = int(np.argmax(named if any(named) else likeness))
        fit = self._held[[line]].toarray()[0] * (any(named) or likeness[line] > 0.7)
        return np.asarray(fit + self._close @ fit)

    def _by_clause(self, parts: list[str]) -> Floats:
        """The last is the whole description."""
        meant = self._meanings([*parts, ". ".join(parts)])
        fits = np.sort((meant @ self.lines.T)[:, self.atlas.seen] * (self.atlas.weights > 0))
        own = np.stack([fits[..., -1], fits[..., -5:].mean(axis=-1), meant @ self.gists.T])
        scaled = self._spread(8 * (own - own.mean(axis=-1, keepdims=True)))
        order = np.linspace(0, 1, len(meant))[:, None]
        about = 4 * own[0].max(axis=1, keepdims=True) - 2, order, order == 1
        return _stacked([*np.concatenate(scaled), *about])

    def _spread(self, values: Floats) -> list[Floats]:
        """At each place, close about it, and widely about it."""
        flat = values.reshape(-1, values.shape[-1]).T
        return [values, *((k @ flat).T.reshape(values.shape) for k in (self._close, self._wide))]


def _stacked(features: list[Floats]) -> Floats:
    return np.stack(np.broadcast_arrays(*features), axis=-1, dtype=np.float32)
