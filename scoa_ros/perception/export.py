"""Writes the image and text towers of OWL-ViT or SigLIP. `pretrained.store` runs this."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import normalize
from tqdm import tqdm

from scoa_ros.perception.words import OWL_VIT, SIGLIP, embed_name
from scoa_ros.pretrained.conversion import main, save
from scoa_ros.pretrained.tower import Tower


def _owl_vit_image(model: Any, tiles: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
    """OWL-ViT with its position embeddings as an input, so that a tile can have any shape."""
    mean, spread = (
        transformers.image_utils.OPENAI_CLIP_MEAN,
        transformers.image_utils.OPENAI_CLIP_STD,
    )
    pixels = (tiles.float() / 255 - torch.tensor(mean, device=tiles.device)) / torch.tensor(
        spread, device=tiles.device
    )
    vision, head = model.owlvit.vision_model, model.class_head
    embed = vision.embeddings
    patches = embed.patch_embedding(pixels.permute(0, 3, 1, 2)).flatten(2).transpose(1, 2)
    first = embed.class_embedding + embed.position_embedding.weight[0]
    tokens = torch.cat([first.expand(patches.shape[0], 1, -1), patches + positions], dim=1)
    tokens = vision.post_layernorm(vision.encoder(inputs_embeds=vision.pre_layernorm(tokens))[0])
    features = model.layer_norm(tokens[:, 1:] * tokens[:, :1])
    scale = head.elu(head.logit_scale(features)) + 1
    embeddings = normalize(head.dense0(features), dim=-1) * scale
    return embeddings, head.logit_shift(features) * scale, model.box_head(features)


def _owl_vit_text(model: Any, tokens: Tensor) -> Tensor:
    return normalize(model.owlvit.text_projection(model.owlvit.text_model(tokens)[1]), dim=-1)


def _siglip_image(model: Any, crops: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
    vision, pixels = model.vision_model, crops.permute(0, 3, 1, 2).float() / 127.5 - 1
    tokens = vision.embeddings.patch_embedding(pixels).flatten(2).transpose(1, 2) + positions
    tokens = vision.post_layernorm(vision.encoder(inputs_embeds=tokens)[0])
    return (normalize(vision.head(tokens), dim=-1) * model.logit_scale.exp(),)


def _siglip_text(model: Any, tokens: Tensor) -> Tensor:
    return normalize(model.text_model(tokens)[1], dim=-1)


def image_tower(repository: str, origin: str) -> tuple[Any, Callable[..., tuple[Tensor, ...]]]:
    if repository == OWL_VIT.repository:
        return transformers.OwlViTForObjectDetection.from_pretrained(origin), _owl_vit_image
    return transformers.SiglipModel.from_pretrained(origin), _siglip_image


def _export(repository: str, origin: str, folder: Path) -> None:
    source = OWL_VIT if repository == OWL_VIT.repository else SIGLIP
    model, image = image_tower(repository, origin)
    if source is OWL_VIT:
        positions, side, patch = (
            model.owlvit.vision_model.embeddings.position_embedding.weight[1:],
            24,
            32,
        )
    else:
        positions, side, patch = model.vision_model.embeddings.position_embedding.weight, 14, 16
    np.save(folder / "positions.npy", positions.unflatten(0, (side, side)).numpy())
    example = [torch.zeros(2, 2 * patch, 3 * patch, 3, dtype=torch.uint8), torch.zeros(6, 768)]
    save(model, image, example, folder / "image.xml")

    text, length, pad = (_owl_vit_text, 16, 0) if source is OWL_VIT else (_siglip_text, 64, 1)
    save(model, text, [torch.ones(2, length, dtype=torch.int64)], folder / "text.xml")
    tokenizer = (
        transformers.PreTrainedTokenizerFast if source is SIGLIP else transformers.CLIPTokenizerFast
    )
    backend = tokenizer.from_pretrained(origin).backend_tokenizer
    backend.enable_padding(pad_id=pad, length=length)
    backend.enable_truncation(length)
    backend.save(str(folder / "tokenizer.json"))
    tower = Tower(folder / "text.xml", 0)
    names = tqdm(source.embedded, desc="Embedding everyday words", unit="word")
    np.save(folder / "everyday.npy", [embed_name(n, source.prompts, backend, tower) for n in names])


if __name__ == "__main__":
    main(_export)
