"""The policy's weights as a safetensors file."""

from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError, safe_open

from scoa_ros.errors import ScoaError
from scoa_ros.files import shipped, write_atomically
from scoa_ros.policy.network import Network

FORMAT = "scoa-robot/1"


def save(network: Network, path: Path, **notes: str) -> None:
    write_atomically(
        path, safetensors.torch.save(network.state_dict(), {"format": FORMAT, **notes})
    )


def load(path: Path | None = None) -> Network:
    """By default, the shipped weights."""
    path = (path or shipped("models/robot.safetensors")).expanduser()
    fix = "Give a file that `scoa train houses` wrote, or none to use the shipped one."
    if not path.is_file():
        raise ScoaError(f"The checkpoint {path} is missing. {fix}")
    network = Network()
    try:
        with safe_open(path, "pt") as file:
            if (found := (file.metadata() or {}).get("format")) != FORMAT:
                raise ScoaError(f"{path} has the format {found}, not {FORMAT}. {fix}")
        network.load_state_dict(safetensors.torch.load_file(path))
    except (SafetensorError, OSError, RuntimeError) as error:
        raise ScoaError(f"{path} is damaged or not a checkpoint. {fix}") from error
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise ScoaError(f"{path} holds weights that are not numbers: its training diverged. {fix}")
    return network.eval()
