"""A policy's weights as a safetensors file."""

import json
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped, write_atomically
from scoa_ros.policy.network import PLACE_INPUTS, Network
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import PaperNetwork

FORMAT, FIRST_FORMAT, PAPER_FORMAT = "scoa-robot/2", "scoa-robot/1", "scoa-paper/1"
_FIRST_PLACE_INPUTS = 17
_FIX = "Give a file that `scoa train` wrote, or none to use the shipped one."


def save(network: Network | PaperNetwork, path: Path, **notes: str) -> None:
    notes["format"] = FORMAT
    if isinstance(network, PaperNetwork):
        notes |= {"format": PAPER_FORMAT, "design": json.dumps(asdict(network.design))}
    write_atomically(path, safetensors.torch.save(network.state_dict(), notes))


def load(path: Path | None = None) -> Network:
    """Of the `robot` configuration. By default, the shipped weights."""
    if isinstance(network := load_either(path), PaperNetwork):
        raise ScoaError(
            f"{path} is of the paper configuration. Here, give one of `scoa train houses`."
        )
    return network


def load_either(path: Path | None = None) -> Network | PaperNetwork:
    path = (path or shipped("models/robot.safetensors")).expanduser()
    if not path.is_file():
        raise ScoaError(f"The checkpoint {path} is missing. {_FIX}")
    try:
        with safe_open(path, "pt") as file:
            notes = file.metadata() or {}
        if (found := notes.get("format")) not in (FORMAT, FIRST_FORMAT, PAPER_FORMAT):
            raise ScoaError(
                f"{path} has the format {found}, not {FORMAT} or {PAPER_FORMAT}. {_FIX}"
            )
        design = found == PAPER_FORMAT and Design(**json.loads(notes["design"]))
        network, weights = PaperNetwork(design) if design else Network(), load_file(path)
        network.load_state_dict(_grown(weights) if found == FIRST_FORMAT else weights)
    except (SafetensorError, OSError, RuntimeError, KeyError, TypeError, ValueError) as error:
        raise ScoaError(f"{path} is damaged or not a checkpoint. {_FIX}") from error
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise ScoaError(f"{path} holds weights that are not numbers: its training diverged. {_FIX}")
    return network.eval()


def _grown(first: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """The first format's network is this one with fewer inputs and parts; the rest are zeros."""
    weights = {name: torch.zeros_like(part) for name, part in Network().state_dict().items()}
    places, seen = first["place.0.weight"].tensor_split([_FIRST_PLACE_INPUTS], dim=1)
    gap = torch.zeros(len(places), PLACE_INPUTS - _FIRST_PLACE_INPUTS)
    for name, part in (first | {"place.0.weight": torch.cat([places, gap, seen], dim=1)}).items():
        weights[name][tuple(map(slice, part.shape))] = part
    return weights
