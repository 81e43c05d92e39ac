"""The guide's training, part after part. It resumes after the last part that was finished."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from scoa_ros.benchmarks import descriptions, r2r
from scoa_ros.benchmarks.atlases import atlas_of
from scoa_ros.benchmarks.folder import Data
from scoa_ros.errors import ScoaError
from scoa_ros.guide.baselines.terrain import CONCEPTS
from scoa_ros.guide.baselines.words import Vocabulary
from scoa_ros.guide.checkpoint import SPEAKERS, Trained
from scoa_ros.guide.lexicon import terms
from scoa_ros.guide.meanings import Meanings
from scoa_ros.training.guide.directing import Directing
from scoa_ros.training.guide.locating import Locating
from scoa_ros.training.resuming import load_state, save_state
from scoa_ros.training.settings import GuideSettings


def train_guide(data: Data, out: Path, settings: GuideSettings, models: Path | None) -> Path:
    recipe, product = asdict(settings) | {"subject": "guide"}, out / "guide.safetensors"
    state, scans = load_state(out, recipe, product), set(data.training_scans())
    trips = [
        t for t in r2r.trips(data, data.root / "r2r/R2R_train.json") if t.building.scan in scans
    ]
    dialogues, phrases = descriptions.training(data)
    if not (trips and dialogues):
        raise ScoaError(f"{data.root} lacks R2R or WAY in its training houses. See docs/guide.md.")
    torch.manual_seed(settings.seed)
    torch.set_num_threads(1)  # Its tensors are too small to share, and results are then the same.
    trained, meanings = _untrained(data, trips).eval(), Meanings(models)
    if state:
        trained.load_state_dict(state["weights"])
    directing = Directing(data, trips, trained, meanings)
    locating = Locating(data, dialogues, phrases, meanings)

    def speaker(name: str, rng: np.random.Generator) -> None:
        part: Any = trained.speakers[name]
        part.load_state_dict(trained.speakers[SPEAKERS[0]].state_dict())
        first = name == SPEAKERS[0]
        steps = settings.speaker_steps if first else settings.reinforce_steps
        directing.speaker(part, "" if first else name, steps, rng)

    stages: list[Callable[[np.random.Generator], None]] = [
        partial(directing.follower, settings.follower_steps),  # First, and then frozen.
        partial(locating.facts, trained.locator, settings.locator_steps),
        partial(locating.locator, trained.locator, settings.locator_steps),
        *(
            partial(locating.matcher, name, part, trained.vocabulary, settings.matcher_steps)
            for name, part in trained.matchers.items()
        ),
        *(partial(speaker, name) for name in SPEAKERS),
    ]
    for number in range(state.get("done", 0), len(stages)):
        torch.manual_seed(settings.seed + number)
        stages[number](np.random.default_rng([settings.seed, number]))
        save_state(out, recipe, {"weights": trained.state_dict(), "done": number + 1})
    trained.save(product, settings=json.dumps(recipe))
    return product


def _untrained(data: Data, trips: list[r2r.Trip]) -> Trained:
    """Views are described by the words that are commonest both in captions and in directions."""
    texts = [text for trip in trips for text in trip.instructions]
    lines = (
        line for scan in {t.building.scan for t in trips} for line in atlas_of(data, scan).lines
    )
    seen, said = (Counter(t for text in part for t in terms(text)) for part in (lines, texts))
    words = sorted((-count, term) for term, count in (seen & said).items() if " " not in term)
    return Trained(Vocabulary.of(texts).words, [term for _, term in words[:CONCEPTS]])
