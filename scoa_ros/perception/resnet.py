"""The paper's views: torchvision's ImageNet ResNet-152 on each of the 36."""

import pickle
from pathlib import Path

import numpy as np
import torch

from scoa_ros.arrays import Floats
from scoa_ros.errors import ScoaError
from scoa_ros.perception.panorama import VIEW_ELEVATIONS, VIEW_HEADINGS, Panorama

FEATURES = 2048


class ResNet:
    def __init__(self, models: Path | None = None) -> None:
        from torchvision.models import ResNet152_Weights, resnet152  # Its import takes a second.

        published = ResNet152_Weights.IMAGENET1K_V1
        name, self._network = published.url.rpartition("/")[2], resnet152()
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self._network.load_state_dict(
                torch.load(models.expanduser() / name)
                if models
                else published.get_state_dict(check_hash=True)
            )
        except (OSError, RuntimeError, pickle.UnpicklingError) as error:
            raise ScoaError(
                f"Could not load ResNet-152. Put torchvision's {name} in the folder of models, or "
                "name none and check the network."
            ) from error
        self._network.fc = torch.nn.Identity()
        self._network.eval().to(self._device)
        self._mean, self._spread = published.transforms().mean, published.transforms().std

    @torch.inference_mode()
    def __call__(self, panorama: Panorama) -> Floats:
        """36 x `FEATURES`, with zeros for the views that the camera did not cover."""
        features = np.zeros((36, FEATURES), np.float32)
        for view in np.flatnonzero(panorama.view_mask()):
            picture = panorama.view(VIEW_HEADINGS[view], VIEW_ELEVATIONS[view])
            pixels = torch.tensor((picture / 255 - self._mean) / self._spread, dtype=torch.float32)
            features[view] = self._network(pixels.permute(2, 0, 1)[None].to(self._device))[0].cpu()
        return features
