"""Writes MiniLM's encoder. `pretrained.store` runs this."""

from pathlib import Path
from typing import Any

import torch
import transformers

from scoa_ros.pretrained.conversion import main, save


def _encode(model: Any, tokens: torch.Tensor) -> Any:
    return model.encoder(model.embeddings(tokens, torch.zeros_like(tokens)))[0]


def _export(_: str, origin: str, folder: Path) -> None:
    model = transformers.BertModel.from_pretrained(origin)
    save(model, _encode, [torch.ones(2, 7, dtype=torch.int64)], folder / "text.xml")
    tokenizer = transformers.AutoTokenizer.from_pretrained(origin).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(128)
    tokenizer.save(str(folder / "tokenizer.json"))


if __name__ == "__main__":
    main(_export)
