"""Training the locator, and the paper's two to compare it with."""

from collections import defaultdict
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from scoa_ros.benchmarks.atlases import atlas_of
from scoa_ros.benchmarks.descriptions import Description
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.lost import truths
from scoa_ros.guide.baselines.words import Vocabulary
from scoa_ros.guide.clues import Index
from scoa_ros.guide.lexicon import ROOMS
from scoa_ros.guide.locator import Locator, fact_inputs
from scoa_ros.guide.meanings import Meanings
from scoa_ros.training.guide.steps import descend

_PHRASES, _DIALOGUE_SHARE = 3000, 0.4


class Locating:
    def __init__(
        self,
        data: Data,
        dialogues: list[Description],
        phrases: list[Description],
        meanings: Meanings,
    ) -> None:
        self._data, self._dialogues, self._phrases = data, dialogues, phrases
        self._index = cache(lambda scan: Index(atlas_of(data, scan), meanings))
        self._by_house = defaultdict[str, list[Description]](list)
        for description in phrases + dialogues:
            self._by_house[description.scan].append(description)

    def facts(self, locator: Locator, steps: int, rng: np.random.Generator) -> None:
        inputs = zip(*(fact_inputs(self._index(scan)) for scan in self._by_house), strict=True)
        scenes, guesses = map(torch.cat, inputs)
        keys = torch.tensor(np.concatenate([truths(self._data, s) for s in self._by_house])).float()

        def loss() -> Tensor:
            rows = rng.integers(len(keys), size=128)
            rooms, near = locator.fact_logits(scenes[rows], guesses[rows])
            of_things = binary_cross_entropy_with_logits(near, keys[rows, len(ROOMS) :])
            return cross_entropy(rooms, keys[rows, : len(ROOMS)]) + 20 * of_things

        descend("rooms and things", locator.facts, steps // 2 + 1, 2e-3, loss, decay=1)

    def locator(self, locator: Locator, steps: int, rng: np.random.Generator) -> None:
        facts = cache(lambda scan: locator.facts_of(self._index(scan)))
        phrases = [self._phrases[n] for n in rng.integers(len(self._phrases), size=_PHRASES)]

        @cache
        def lesson(said: Description) -> tuple[Tensor, ...]:
            clues = self._index(said.scan).clues(said.text, facts(said.scan))
            return torch.tensor(clues.by_term), torch.tensor(clues.by_clause), self._aim(said)

        def loss() -> Tensor:
            pools = (
                self._dialogues if rng.random() < _DIALOGUE_SHARE else phrases for _ in range(8)
            )
            lessons = (lesson(pool[rng.integers(len(pool))]) for pool in pools)
            return -torch.stack([locator(*clues) @ aim for *clues, aim in lessons]).mean()

        descend("the locator", nn.ModuleList([locator.term, locator.clause]), steps, 2e-3, loss)

    def matcher(
        self, name: str, matcher: nn.Module, words: Vocabulary, steps: int, rng: np.random.Generator
    ) -> None:
        def loss() -> Tensor:
            pool = self._by_house[scan := self._phrases[rng.integers(len(self._phrases))].scan]
            batch = [pool[n] for n in rng.integers(len(pool), size=24)]
            logits = matcher(words.encode([said.text for said in batch])[:, :24], self._index(scan))
            return cross_entropy(logits, torch.stack(list(map(self._aim, batch))))

        descend(name, matcher, steps, 3e-3, loss)

    def _aim(self, said: Description) -> Tensor:
        """People describe the spot about them, and not one viewpoint."""
        metres = self._data.building(said.scan).metres[said.place]
        return torch.tensor(-metres, dtype=torch.float32).softmax(0)
