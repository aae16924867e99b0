"""The default reranker: ms-marco-MiniLM-L6-v2, which reads a query and a passage together."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import CompiledTokenizer, Truncation

from recall.embed.hub import ModelFiles
from recall.embed.runtime import english_share, load_session, load_tokenizer, on_all_cores

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
WINDOW = 512  # a drawer and a question fit; only a query of several hundred words is cut


class CrossEncoder:
    """Downloaded and converted when it is first used."""

    def __init__(self, folder: Path) -> None:
        names = ("tokenizer.json", "config.json", "model.safetensors")
        self._files = ModelFiles(REPOSITORY, REVISION, names, folder)
        self._graph = folder / f"reranker-{REVISION[:12]}.onnx"

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        session, tokenizer = self._session, self._tokenizer

        def logit(passage: str) -> float:
            pair = tokenizer.encode(
                (query, passage),
                encode_special_tokens=True,
                truncation=Truncation(WINDOW),
                padding=None,
            )
            feed = {
                "ids": np.array([pair.ids], np.int32),
                "types": np.array([pair.type_ids], np.int32),
            }
            return float(session.run(None, feed)[0].item())

        return on_all_cores(logit, passages)

    def familiarity(self, text: str) -> float:
        return english_share(self._tokenizer, text)

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        return load_tokenizer(self._files.folder(download=True) / "tokenizer.json")

    @cached_property
    def _session(self) -> Any:
        if not self._graph.exists():
            from recall.embed.bert import classifier_graph

            draft = self._graph.with_suffix(f".{secrets.token_hex(4)}")
            draft.write_bytes(classifier_graph(self._files.folder(download=True)))
            draft.replace(self._graph)
        # It is fused already, and the one fusion left (SkipLayerNormalization) makes it slower.
        return load_session(self._graph, optimise=False)
