"""The one loop that every part of the guide is trained by."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from tqdm import trange


def descend(
    name: str,
    part: nn.Module,
    steps: int,
    rate: float,
    loss: Callable[[], Tensor],
    decay: float = 0.05,
) -> None:
    optimiser = torch.optim.AdamW(part.train().parameters(), rate, weight_decay=decay)
    for step in trange(steps, desc=f"Training {name}", unit="step"):
        optimiser.param_groups[0]["lr"] = rate * min(1, 2 * (1 - step / steps))
        optimiser.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(part.parameters(), 5, error_if_nonfinite=True)
        optimiser.step()
    part.eval()
