"""Training the follower and the paper's generators, on people's directions in R2R train."""

import numpy as np
import torch
from torch import Tensor

from scoa_ros.benchmarks.folder import Data
from scoa_ros.benchmarks.r2r import Trip, laid_out, terrain_of
from scoa_ros.guide.baselines.speaker import Speaker
from scoa_ros.guide.checkpoint import Trained
from scoa_ros.guide.meanings import Meanings
from scoa_ros.training.guide.rewards import bert_scores, bleu
from scoa_ros.training.guide.steps import descend

_BATCH = 64


class Directing:
    def __init__(self, data: Data, trips: list[Trip], trained: Trained, meanings: Meanings) -> None:
        self._trained, self._meanings = trained, meanings
        self._terrain = terrain_of(data, trips, trained.concepts)
        pairs = [(trip, text) for trip in trips for text in trip.instructions]
        self._pairs = sorted(pairs, key=lambda pair: len(pair[1]))

    def follower(self, steps: int, rng: np.random.Generator) -> None:
        """Half of the walks keep to the shortest way; the rest go their own, and are corrected."""

        def loss() -> Tensor:
            trips, texts = self._batch(rng, _BATCH)
            paths, facing = laid_out(self._terrain, trips)
            firsts = [self._terrain.first[trip.building.scan] for trip in trips]

            def teacher(places: Tensor) -> Tensor:
                walks = zip(trips, firsts, places.tolist(), strict=True)
                return torch.tensor([t.building.next[at - n, t.path[-1]] + n for t, n, at in walks])

            tokens, led = self._trained.vocabulary.encode(texts), torch.arange(len(trips)) % 2 == 0
            return self._trained.follower(self._terrain, tokens, paths[:, 0], facing, teacher, led)[
                1
            ]

        descend("the follower", self._trained.follower, steps, 3e-3, loss)

    def speaker(self, speaker: Speaker, reward: str, steps: int, rng: np.random.Generator) -> None:
        """With a `reward`, by REINFORCE: of two samples, each is the other's baseline."""

        def loss() -> Tensor:
            trips, texts = self._batch(rng, _BATCH // 2 if reward else _BATCH)
            route = speaker.read(self._terrain, *laid_out(self._terrain, trips))
            imitation = -speaker(route, self._trained.vocabulary.encode(texts)).mean()
            if not reward:
                return imitation
            twice = route[0].repeat(2, 1, 1), route[1].repeat(2, 1)
            tokens = speaker.say(twice, sample=True)
            gains = torch.tensor(self._rewards(reward, tokens, trips * 2, texts * 2)).float()
            gains = gains - gains.roll(len(trips))
            return (
                imitation / 4
                - (speaker(twice, tokens).mean(1) * gains / (gains.std() + 1e-6)).mean() * 4
            )

        descend(f"the generator {reward}".strip(), speaker, steps, 5e-4 if reward else 4e-3, loss)

    @torch.no_grad()
    def _rewards(
        self, kind: str, tokens: Tensor, trips: list[Trip], texts: list[str]
    ) -> list[float]:
        said = self._trained.vocabulary.decode(tokens)
        if kind == "bleu":
            return [bleu(text, trip.instructions) for text, trip in zip(said, trips, strict=True)]
        if kind == "bertscore":
            return bert_scores(said, texts, self._meanings)
        paths, facing = laid_out(self._terrain, trips)
        ends = self._trained.follower(self._terrain, tokens, paths[:, 0], facing)[0][:, -1].tolist()
        return [
            -trip.building.metres[end - self._terrain.first[trip.building.scan], trip.path[-1]]
            for trip, end in zip(trips, ends, strict=True)
        ]

    def _batch(self, rng: np.random.Generator, size: int) -> tuple[list[Trip], list[str]]:
        """Of texts about as long as each other, so that little is padding."""
        band = np.array_split(np.arange(len(self._pairs)), min(8, len(self._pairs)))
        pairs = [self._pairs[number] for number in rng.choice(band[rng.integers(len(band))], size)]
        return [trip for trip, _ in pairs], [text for _, text in pairs]
