"""Fetches OWL-ViT or SigLIP and writes its image and text towers as int8 OpenVINO models.

`runtime.converted` runs this as `python -m scoa_ros.perception.export NAME ORIGIN FOLDER`.
"""

import logging
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from huggingface_hub import snapshot_download
from torch import Tensor
from torch.nn.functional import normalize
from tqdm import tqdm

from scoa_ros.perception.runtime import OWL_VIT, SIGLIP, Source, Tower, embed_name, openvino
from scoa_ros.perception.vocabulary import EVERYDAY


def _owl_vit_image(model: Any, tiles: Tensor, positions: Tensor) -> tuple[Tensor, ...]:
    """OWL-ViT with its position embeddings as an input, so that a tile can have any shape."""
    mean, spread = (
        transformers.image_utils.OPENAI_CLIP_MEAN,
        transformers.image_utils.OPENAI_CLIP_STD,
    )
    pixels = (tiles.float() / 255 - torch.tensor(mean)) / torch.tensor(spread)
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


def _siglip_image(model: Any, crops: Tensor, positions: Tensor) -> Tensor:
    vision, pixels = model.vision_model, crops.permute(0, 3, 1, 2).float() / 127.5 - 1
    tokens = vision.embeddings.patch_embedding(pixels).flatten(2).transpose(1, 2) + positions
    tokens = vision.post_layernorm(vision.encoder(inputs_embeds=tokens)[0])
    return normalize(vision.head(tokens), dim=-1) * model.logit_scale.exp()


def _siglip_text(model: Any, tokens: Tensor) -> Tensor:
    return normalize(model.text_model(tokens)[1], dim=-1)


def _save(model: Any, forward: Callable[..., Any], example: list[Tensor], path: Path) -> None:
    import nncf  # Only after `runtime` has switched telemetry off.

    class Part(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: Tensor) -> Any:
            return forward(self.model, *inputs)

    nncf.set_log_level(logging.ERROR)
    graph = openvino.convert_model(Part().eval(), example_input=tuple(example))
    graph = nncf.compress_weights(graph, mode=nncf.CompressWeightsMode.INT8_SYM)
    openvino.save_model(graph, path, compress_to_fp16=False)


def _export(source: Source, origin: str, folder: Path) -> None:
    print(f"Converting {source.name} to int8, once.", file=sys.stderr)
    if source is OWL_VIT:
        model: Any = transformers.OwlViTForObjectDetection.from_pretrained(origin)
        positions = model.owlvit.vision_model.embeddings.position_embedding.weight[1:]
        np.save(folder / "positions.npy", positions.unflatten(0, (24, 24)).numpy())
        example = [torch.zeros(2, 64, 96, 3, dtype=torch.uint8), torch.zeros(6, 768)]
        _save(model, _owl_vit_image, example, folder / "image.xml")
    else:
        model = transformers.SiglipModel.from_pretrained(origin)
        positions = model.vision_model.embeddings.position_embedding.weight
        np.save(folder / "positions.npy", positions.unflatten(0, (14, 14)).numpy())
        example = [torch.zeros(2, 32, 48, 3, dtype=torch.uint8), torch.zeros(6, 768)]
        _save(model, _siglip_image, example, folder / "image.xml")

    text, length, pad = (_owl_vit_text, 16, 0) if source is OWL_VIT else (_siglip_text, 64, 1)
    _save(model, text, [torch.ones(2, length, dtype=torch.int64)], folder / "text.xml")
    tokenizer = (
        transformers.PreTrainedTokenizerFast if source is SIGLIP else transformers.CLIPTokenizerFast
    )
    backend = tokenizer.from_pretrained(origin).backend_tokenizer
    backend.enable_padding(pad_id=pad, length=length)
    backend.enable_truncation(length)
    backend.save(str(folder / "tokenizer.json"))
    tower = Tower(folder / "text.xml", 0, int8_activations=False)
    names = tqdm(EVERYDAY, desc="Embedding everyday words", unit="word")
    np.save(folder / "everyday.npy", [embed_name(n, source.prompts, backend, tower) for n in names])


def main(name: str, origin: str, out: str) -> None:
    source = {source.name: source for source in (OWL_VIT, SIGLIP)}[name]
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    torch.set_grad_enabled(False)
    problem = Path(out) / "error.txt"
    problem.write_text(f"Converting {name} was cut short. It needs 4 GB of free memory.")
    step = f"download {source.repository}. Check the network, or name a folder of models"
    try:
        if not origin:
            print(f"Downloading {source.repository}, once.", file=sys.stderr)
            files = ["*.json", "*.txt", "*.safetensors"]
            origin = snapshot_download(
                source.repository, revision=source.revision, allow_patterns=files
            )
        step = f"convert the model in {origin}. Fetch all the files of {source.repository} again"
        _export(source, origin, Path(out))
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        problem.write_text(f"Could not {step}. ({type(error).__name__}: {reason})")
        sys.exit(1)
    problem.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
