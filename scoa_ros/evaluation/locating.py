"""Scoring locators on people's own words."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from scoa_ros.arrays import Floats
from scoa_ros.benchmarks import descriptions
from scoa_ros.benchmarks.atlases import atlas_of
from scoa_ros.benchmarks.descriptions import Description
from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.lost import truths
from scoa_ros.dialogue.replies import Reply
from scoa_ros.evaluation.intervals import summarised
from scoa_ros.guide.atlas import NEAR
from scoa_ros.guide.checkpoint import Trained
from scoa_ros.guide.clues import FACTS, Index
from scoa_ros.guide.followups import Fix, best_guess, narrow
from scoa_ros.guide.lexicon import terms
from scoa_ros.guide.locator import Locator
from scoa_ros.guide.meanings import Meanings


class Trial:
    def __init__(self, data: Data, trained: Trained | None, meanings: Meanings) -> None:
        self._data, self._trained = data, trained
        self._locator = trained.locator if trained else Locator()
        self._index = cache(lambda scan: Index(atlas_of(data, scan), meanings))

    def run(
        self, some: list[Description], policy: str, *, person: bool, wrong: float
    ) -> dict[str, Any]:
        episodes, columns = [], defaultdict[str, list[Any]](list)
        for said in tqdm(some, desc="Locating", unit="description"):
            building = self._data.building(said.scan)
            rng = np.random.default_rng(zlib.crc32(said.text.encode(errors="replace")))
            if policy == "scoa":
                belief = self._locator.locate(index := self._index(said.scan), said.text)
                first = fix = best_guess(index.atlas, belief.places)
                if person and said.place is not None:
                    fix = narrow(index.atlas, belief, self._person(said, wrong, rng))
            else:
                scores = self._baseline(policy, said) + 1e-6 * rng.random(len(building.names))
                first = fix = Fix(int(scores.argmax()), 0)
            name = building.names[fix.place]
            episodes.append({"episodeId": said.name, "viewpoint": name, "questions": fix.questions})
            if said.place is not None:
                error, unasked = building.metres[said.place, [fix.place, first.place]]
                columns["success"].append(error < NEAR)
                columns["success_unasked"].append(unasked < NEAR)
                columns["questions"].append(len(fix.questions))
                columns["error"] += [error] * bool(np.isfinite(error))
        return summarised(columns) | {"episodes": episodes}

    def _person(
        self, said: Description, wrong: float, rng: np.random.Generator
    ) -> Callable[[str], Reply]:
        true = truths(self._data, said.scan)[said.place]
        return lambda fact: (
            Reply.YES if true[FACTS.index(fact)] != (rng.random() < wrong) else Reply.NO
        )

    @torch.inference_mode()
    def _baseline(self, policy: str, said: Description) -> Floats:
        scores = np.zeros(len(self._data.building(said.scan).names))
        if policy == "words":
            for place, bag in self._bags[said.scan].items():
                shared = sum(bag[term] for term in terms(said.text))
                scores[place] = shared / np.linalg.norm([1, *bag.values()])
        elif self._trained and policy != "random":
            tokens = self._trained.vocabulary.encode([said.text])
            scores = self._trained.matchers[policy](tokens, self._index(said.scan))[0].numpy()
        return scores

    @cached_property
    def _bags(self) -> dict[str, dict[int, Counter[str]]]:
        """The words of the training phrases at each viewpoint. An unseen house has none."""
        bags = defaultdict[str, Any](lambda: defaultdict(Counter))
        for phrase in descriptions.training(self._data)[1]:
            bags[phrase.scan][phrase.place].update(terms(phrase.text))
        return bags
