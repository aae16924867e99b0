"""Models in model2vec's format: a text's vector is the mean of its tokens' rows in one table."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recall.embed import Vectors, pooling, sources, unavailable_on_error
from recall.embed.tokens import Tokenizer

_FILES = ("tokenizer.json", "model.safetensors")


class Static:
    def __init__(self, model: str, folder: Path, settings: Mapping[str, str]) -> None:
        self._source = sources.locate(model, folder)
        self.name = f"static:{self._source.name}"

    def fetch(self) -> None:
        self._folder(download=True)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed_query(text) for text in texts])

    def embed_query(self, query: str) -> Vectors:
        tensors, tokenizer = self._tensors, self._tokenizer
        unknown = {tokenizer.id_of("[UNK]"), tokenizer.id_of("<unk>")}
        with unavailable_on_error(f"The model {self.name} is not in model2vec's format"):
            table = tensors["embeddings"]
            known = [it for it in tokenizer.ids(query, framed=False) if it not in unknown]
            ids, counts = np.unique(np.array(known, np.int64), return_counts=True)
            # A model with a quantised vocabulary shares rows among tokens, and weighs each token.
            rows = table[tensors["mapping"][ids] if "mapping" in tensors else ids]
            weights = counts * (tensors["weights"][ids] if "weights" in tensors else 1.0)
            # A text of unknown tokens alone must not hold up the texts around it.
            total = weights @ rows.astype(np.float32) if known else np.ones(table.shape[1])
        return pooling.unit(total, self.name)

    def familiarity(self, text: str) -> float:
        return self._tokenizer.familiarity(text)

    def _folder(self, *, download: bool = False) -> Path:
        with unavailable_on_error(f"The model {self.name} cannot be loaded"):
            return self._source.folder(_FILES, download=download)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._folder() / "tokenizer.json")

    @cached_property
    def _tensors(self) -> dict[str, NDArray[Any]]:
        from safetensors.numpy import load_file

        with unavailable_on_error(f"The model {self.name} cannot be loaded"):
            return load_file(self._folder() / "model.safetensors")
