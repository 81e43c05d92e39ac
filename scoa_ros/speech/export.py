"""Writes Whisper's encoder and decoder. `pretrained.store` runs this."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import gelu, scaled_dot_product_attention

from scoa_ros.pretrained.conversion import main, save


def _encode(model: Any, spectrogram: Tensor) -> tuple[Tensor, Tensor]:
    """For sound of any length. Gives each decoder layer's keys and values, so that a step of
    decoding need not work them out again."""
    encoder = model.model.encoder
    frames = gelu(encoder.conv2(gelu(encoder.conv1(spectrogram)))).transpose(1, 2)
    frames = frames + encoder.embed_positions.weight[: frames.shape[1]]
    for layer in encoder.layers:
        frames = frames + _self_attend(layer, frames, causal=False)
        frames = frames + _feed_forward(layer, frames)
    frames = encoder.layer_norm(frames)
    crossings = [layer.encoder_attn for layer in model.model.decoder.layers]
    keys = torch.stack([crossing.k_proj(frames) for crossing in crossings])
    return keys, torch.stack([crossing.v_proj(frames) for crossing in crossings])


def _decode(model: Any, tokens: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """The logits of the next token."""
    decoder = model.model.decoder
    state = decoder.embed_tokens(tokens) + decoder.embed_positions.weight[: tokens.shape[1]]
    for number, layer in enumerate(decoder.layers):
        state = state + _self_attend(layer, state, causal=True)
        asking = layer.encoder_attn_layer_norm(state)
        state = state + _attend(layer.encoder_attn, asking, keys[number], values[number], False)
        state = state + _feed_forward(layer, state)
    return model.proj_out(decoder.layer_norm(state[:, -1]))


def _self_attend(layer: Any, state: Tensor, *, causal: bool) -> Tensor:
    state, part = layer.self_attn_layer_norm(state), layer.self_attn
    return _attend(part, state, part.k_proj(state), part.v_proj(state), causal)


def _attend(part: Any, state: Tensor, keys: Tensor, values: Tensor, causal: bool) -> Tensor:
    query, keys, values = (
        rows.reshape(1, -1, part.num_heads, part.head_dim).transpose(1, 2)
        for rows in (part.q_proj(state), keys, values)
    )
    heard = scaled_dot_product_attention(query, keys, values, is_causal=causal)
    return part.out_proj(heard.transpose(1, 2).flatten(2))


def _feed_forward(layer: Any, state: Tensor) -> Tensor:
    return layer.fc2(gelu(layer.fc1(layer.final_layer_norm(state))))


def _export(_: str, origin: str, folder: Path) -> None:
    model = transformers.WhisperForConditionalGeneration.from_pretrained(origin)
    processor = transformers.WhisperProcessor.from_pretrained(origin)
    spectrogram = torch.zeros(1, 80, 20)
    save(model, _encode, [spectrogram], folder / "encoder.xml")
    example = [torch.ones(1, 3, dtype=torch.int64), *_encode(model, spectrogram)]
    save(model, _decode, example, folder / "decoder.xml")
    processor.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    banned = model.generation_config.suppress_tokens
    np.savez(folder / "tables.npz", mel=processor.feature_extractor.mel_filters, banned=banned)


if __name__ == "__main__":
    main(_export)
