"""The agent that a checkpoint calls for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from scoa_ros.errors import ScoaError
from scoa_ros.perception.resnet import ResNet
from scoa_ros.policy import checkpoint
from scoa_ros.policy.paper.network import PaperNetwork
from scoa_ros.policy.policies import Scoa
from scoa_ros.search.agent import Agent
from scoa_ros.search.loop import Searcher
from scoa_ros.search.paper_agent import PaperAgent


def agents(
    policy: str, weights: Path | None, models: Path | None, radius: float, earshot: float
) -> Callable[[str], Searcher]:
    """Gives what makes a fresh agent for a target. `policy` is "robot" or "paper"."""
    network = checkpoint.load_either(weights)
    if isinstance(network, PaperNetwork) != (policy == "paper"):
        raise ScoaError(
            "A checkpoint of `scoa train cvdn` or `reverie` goes with policy:=paper, and any other "
            "with policy:=robot. Give a pair that fits."
        )
    if not isinstance(network, PaperNetwork):
        return partial(Agent, policy=Scoa(network), radius=radius, earshot=earshot)
    if network.design.caption_words:
        raise ScoaError(f"{weights} reads captions, which a robot lacks. Train with --features.")
    return partial(PaperAgent, network=network, see=ResNet(models), radius=radius)
