"""A policy's weights as a safetensors file."""

import json
from dataclasses import asdict
from pathlib import Path

import safetensors.torch
import torch

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped, write_atomically
from scoa_ros.policy.network import PLACE_INPUTS, Network
from scoa_ros.policy.paper.design import Design
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.policy.weights import opened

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
    formats = FORMAT, FIRST_FORMAT, PAPER_FORMAT
    return opened(path or shipped("models/robot.safetensors"), formats, _built, _FIX)


def _built(notes: dict[str, str], weights: dict[str, torch.Tensor]) -> Network | PaperNetwork:
    design = notes["format"] == PAPER_FORMAT and Design(**json.loads(notes["design"]))
    network = PaperNetwork(design) if design else Network()
    network.load_state_dict(_grown(weights) if notes["format"] == FIRST_FORMAT else weights)
    return network


def _grown(first: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """The first format's network is this one with fewer inputs and parts; the rest are zeros."""
    weights = {name: torch.zeros_like(part) for name, part in Network().state_dict().items()}
    places, seen = first["place.0.weight"].tensor_split([_FIRST_PLACE_INPUTS], dim=1)
    gap = torch.zeros(len(places), PLACE_INPUTS - _FIRST_PLACE_INPUTS)
    for name, part in (first | {"place.0.weight": torch.cat([places, gap, seen], dim=1)}).items():
        weights[name][tuple(map(slice, part.shape))] = part
    return weights
