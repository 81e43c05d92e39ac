"""A training's state in its folder, so that it goes on exactly where it stopped."""

import io
import pickle
from pathlib import Path
from typing import Any

import torch

from scoa_ros.errors import ScoaError
from scoa_ros.files import write_atomically


def load_state(out: Path, settings: dict[str, Any], product: Path) -> dict[str, Any]:
    """Empty for a new training. None overwrites another's state, or its `product`."""
    if not (file := out / "state.pt").exists():
        if product.exists():
            raise ScoaError(f"{product} exists and would be lost. Give another --out.")
        return {}
    try:
        state = dict(torch.load(file, "cpu"))
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
        raise ScoaError(f"{file} is damaged. Give another --out.") from error
    if state["settings"] != settings:
        raise ScoaError(f"{out} holds a training with other settings. Give another --out.")
    return state


def save_state(out: Path, settings: dict[str, Any], state: dict[str, Any]) -> None:
    torch.save(state | {"settings": settings}, buffer := io.BytesIO())
    write_atomically(out / "state.pt", buffer.getvalue())
