"""Any model that sentence-transformers loads. It needs the extra of that name."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from recall.embed import Vectors, pooling, recipe, sources, tokens, unavailable_on_error
from recall.errors import ModelUnavailableError


class SentenceTransformers:
    def __init__(self, model: str, folder: Path, settings: Mapping[str, str]) -> None:
        self._source = sources.locate(model, folder)
        self.name = f"sentence-transformers:{self._source.name}"
        self._loaded: Any = None

    def fetch(self) -> None:
        with suppress(ModelUnavailableError):
            self._model()  # what is cached already costs no request, and stays as it is
        self._model(download=True)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, self._recipe().passage_prefix)

    def embed_query(self, query: str) -> Vectors:
        return np.asarray(self._embed([query], self._recipe().query_prefix)[0])

    def familiarity(self, text: str) -> float:
        vocabulary = getattr(self._model().tokenizer, "backend_tokenizer", None)
        return tokens.familiarity(vocabulary, text) if vocabulary else tokens.any_language(text)

    def _recipe(self) -> recipe.Recipe:
        return recipe.with_prompts(recipe.by_name(self._source.name), self._model().prompts)

    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        model = self._model()

        def fits(text: str) -> bool:
            if not callable(model.tokenizer):  # a static model, which has no window
                return True
            ids = model.tokenizer(prefix + text, verbose=False)["input_ids"]
            return bool(len(ids) <= model.max_seq_length)

        with unavailable_on_error(f"The model {self.name} failed"):
            groups = [pooling.parts(text, fits) for text in texts]
            parts = [part for group in groups for part in group]
            vectors = model.encode(parts, prompt=prefix, show_progress_bar=False)
            return pooling.pooled(groups, vectors, self.name)

    def _model(self, *, download: bool = False) -> Any:
        if self._loaded is None:
            os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
            try:
                from sentence_transformers import SentenceTransformer
                from transformers.utils.logging import disable_progress_bar
            except ImportError as error:
                raise ModelUnavailableError(
                    f"The model {self.name} needs the extra: recall-vault[sentence-transformers]"
                ) from error
            disable_progress_bar()
            with unavailable_on_error(f"The model {self.name} cannot be loaded"):
                self._loaded = SentenceTransformer(self._source.name, local_files_only=not download)
        return self._loaded
