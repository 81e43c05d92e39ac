"""What a training on a benchmark leaves in its folder: curves, its state, and its best weights."""

import json
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from tensorboardX import SummaryWriter
from torch.optim import Optimizer

from scoa_ros.policy import checkpoint
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.training.resuming import save_state

WEIGHTS = "paper.safetensors"


def network_of(state: Mapping[str, Any], weights: str) -> PaperNetwork:
    network = PaperNetwork(Design(**state["design"]))
    network.load_state_dict(state[weights])
    return network


class Journal:
    def __init__(self, out: Path, recipe: dict[str, Any], state: dict[str, Any]) -> None:
        self._out, self._recipe, self._state = out, recipe, state
        self._curves = SummaryWriter(str(out / "curves"), purge_step=state["done"] + 1)
        if state["done"]:
            self._export()  # In case the last run ended just after it had saved its state.

    def plot(self, group: str, values: Mapping[str, float | None], number: int) -> None:
        for name, value in values.items():
            self._curves.add_scalar(f"{group}/{name}", value or 0, number)

    def save(self, network: PaperNetwork, optimiser: Optimizer, number: int, merit: float) -> None:
        state, weights = self._state, deepcopy(network.state_dict())
        state |= {"weights": weights, "optimiser": optimiser.state_dict(), "done": number}
        if merit > state["best"]:
            state |= {"best": merit, "best_weights": weights, "best_at": number}
        save_state(self._out, self._recipe, state)
        self._export()

    def close(self) -> None:
        self._curves.close()

    def _export(self) -> None:
        notes = {"settings": json.dumps(self._recipe), "iteration": str(self._state["best_at"])}
        checkpoint.save(network_of(self._state, "best_weights"), self._out / WEIGHTS, **notes)
