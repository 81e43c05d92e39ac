"""Opening a network's safetensors file, with one message for whatever is wrong with it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor, nn

from scoa_ros.errors import ScoaError

Net = TypeVar("Net", bound=nn.Module)


def opened(
    path: Path,
    formats: Sequence[str],
    build: Callable[[dict[str, str], dict[str, Tensor]], Net],
    fix: str,
) -> Net:
    """`build` makes the network from the file's notes and weights."""
    if not (path := path.expanduser()).is_file():
        raise ScoaError(f"The checkpoint {path} is missing. {fix}")
    try:
        with safe_open(path, "pt") as file:
            notes = file.metadata() or {}
        if (found := notes.get("format")) not in formats:
            raise ScoaError(f"{path} has the format {found}, not {' or '.join(formats)}. {fix}")
        network = build(notes, load_file(path))
    except (SafetensorError, OSError, RuntimeError, KeyError, TypeError, ValueError) as error:
        raise ScoaError(f"{path} is damaged or not a checkpoint. {fix}") from error
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise ScoaError(f"{path} holds weights that are not numbers: its training diverged. {fix}")
    return network.eval()
