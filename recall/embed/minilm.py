"""The default embedder: all-MiniLM-L6-v2, quantised to int8, on onnxruntime."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import CompiledTokenizer

from recall.embed import Vectors
from recall.embed.hub import ModelFiles
from recall.embed.runtime import english_share, load_session, load_tokenizer, on_all_cores

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
GRAPH = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
WINDOW = 256


class MiniLM:
    name = f"onnx:{REPOSITORY}"

    def __init__(self, notes: Path) -> None:
        self._files = ModelFiles(REPOSITORY, REVISION, (GRAPH, TOKENIZER), notes)

    def fetch(self) -> None:
        self._files.folder(download=True)

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One text a call: quantisation is dynamic, so in a batch a vector would depend on the
        # other texts. It also spares all padding.
        session = self._session
        token_ids = [self._encode(text) for text in texts]
        return np.stack(on_all_cores(lambda ids: _pooled(session, ids), token_ids))

    def embed_query(self, query: str) -> Vectors:
        return _pooled(self._session, self._encode(query))

    def familiarity(self, text: str) -> float:
        return english_share(self._tokenizer, text)

    def _encode(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text, encode_special_tokens=True, truncation=None, padding=None
        )
        return list(encoding.ids)

    @cached_property
    def _session(self) -> Any:
        return load_session(self._files.folder() / GRAPH)

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        return load_tokenizer(self._files.folder() / TOKENIZER)


def _pooled(session: Any, ids: list[int]) -> Vectors:
    """The mean over all tokens. A text longer than the window goes through in equal parts."""
    opening, *body, closing = ids
    size = math.ceil(len(body) / math.ceil(len(body) / (WINDOW - 2))) if body else 1
    total: Any = 0
    for start in range(0, len(body) or 1, size):
        window = np.array([[opening, *body[start : start + size], closing]], dtype=np.int64)
        feed = {
            "input_ids": window,
            "attention_mask": np.ones_like(window),
            "token_type_ids": np.zeros_like(window),
        }
        total += session.run(None, feed)[0][0].sum(axis=0)
    return np.asarray(total / np.linalg.norm(total), dtype=np.float32)
