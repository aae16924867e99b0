"""BERT-family models on onnxruntime: `onnx:MODEL`, perhaps with #int8, #float32 or #FILE.onnx."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from recall.embed import Vectors, graphs, pooling, recipe, runtime, sources, unavailable_on_error
from recall.embed.providers import DEFAULT
from recall.embed.tokens import SentencePieces, Tokenizer
from recall.errors import UsageError

_TOKENIZER = "tokenizer.json"
_FLOAT32_FILES = ("onnx/model.onnx", "model.onnx")
_INT8_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx")
_FILES_OF_BUILD = {"int8": _INT8_FILES, "float32": _FLOAT32_FILES, "": _INT8_FILES + _FLOAT32_FILES}
_QUANTISED = re.compile("quant|int8")  # such a graph is slower on a GPU, which lacks its operators
_POOL: dict[str, Callable[[Vectors], Any]] = {
    "mean": lambda states: states.sum(axis=0),
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
}


@dataclass(frozen=True)
class _Files:
    folder: Path
    graph: str | None  # None: it is built from the weights
    tokenizer: str
    settings: list[str]


class Onnx:
    def __init__(self, model: str, folder: Path, settings: Mapping[str, str]) -> None:
        place, self._build = _split_build(model)
        self._source, self._folder = sources.locate(place, folder), folder
        self.name = f"onnx:{self._source.name}" + (f"#{self._build}" if self._build else "")

    def fetch(self) -> None:
        with unavailable_on_error(f"The model {self.name} cannot be fetched"):
            self._locate(download=True)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, self._recipe.passage_prefix)

    def embed_query(self, query: str) -> Vectors:
        return np.asarray(self._embed([query], self._recipe.query_prefix)[0])

    def familiarity(self, text: str) -> float:
        return self._loaded[1].familiarity(text)

    def _embed(self, texts: Sequence[str], prefix: str) -> Vectors:
        # One text a call: quantisation is dynamic, so in a batch a vector would depend on the
        # other texts. It also spares all padding.
        (session, tokenizer), pool = self._loaded, _POOL[self._recipe.pooling]
        lead = len(tokenizer.ids(prefix.rstrip())) - 1  # every window opens with the prefix

        def vector(ids: list[int]) -> Vectors:
            total: Any = 0
            for window in pooling.windows(ids[lead:-1], self._recipe.window - lead - 1):
                states = runtime.run(session, [*ids[:lead], *window, ids[-1]])
                total += pool(np.atleast_2d(states))  # some graphs pool by themselves
            return pooling.unit(total, self.name)

        with unavailable_on_error(f"The model {self.name} failed"):
            token_ids = [tokenizer.ids(prefix + text) for text in texts]
            return np.stack(runtime.on_all_cores(vector, token_ids))

    def _locate(self, *, download: bool) -> _Files:
        listing = self._source.listing(download=download)
        graph = self._graph_among(listing)
        settings = [name for name in recipe.FILES if name in listing]
        if graph:
            weights = [graph, *(it for it in (f"{graph}_data", f"{graph}.data") if it in listing)]
        else:
            weights = list(graphs.FILES)
        # Only for a model whose ids are known to be laid out as `SentencePieces` has them.
        is_pieced = self._source.name in sources.PINNED and sources.SENTENCEPIECE in listing
        tokenizer = sources.SENTENCEPIECE if is_pieced else _TOKENIZER
        folder = self._source.folder([tokenizer, *weights, *settings], download=download)
        return _Files(folder, graph, tokenizer, settings)

    def _graph_among(self, listing: Collection[str]) -> str | None:
        if self._build.endswith(".onnx"):
            return self._build
        return next((name for name in _FILES_OF_BUILD[self._build] if name in listing), None)

    @cached_property
    def _files(self) -> _Files:
        with unavailable_on_error(f"The model {self.name} cannot be loaded"):
            return self._locate(download=False)

    @cached_property
    def _recipe(self) -> recipe.Recipe:
        files = {name: self._files.folder / name for name in self._files.settings}
        with unavailable_on_error(f"The model {self.name} cannot be loaded"):
            return recipe.read(self._source.name, files)

    @cached_property
    def _loaded(self) -> tuple[Any, Tokenizer | SentencePieces]:
        """The session and the tokenizer, side by side: each takes a tenth of a shell's search."""
        with ThreadPoolExecutor(1) as pool:
            tokenizer = pool.submit(_tokenizer_in, self._files.folder / self._files.tokenizer)
            return self._session(), tokenizer.result()

    def _session(self) -> Any:
        folder, graph = self._files.folder, self._files.graph
        if graph and self.name == DEFAULT:
            return graphs.optimised_session(folder / graph)
        if graph:
            return runtime.load_session(folder / graph, gpu=not _QUANTISED.search(graph))
        # Unasked, only measured models are quantised: MPNet's vectors would fall to cosine 0.92.
        int8 = self._build == "int8" if self._build else self._source.name in sources.PINNED
        with unavailable_on_error(f"The model {self.name} cannot be loaded"):
            return graphs.session(folder, self._folder, int8=int8)


def _tokenizer_in(file: Path) -> Tokenizer | SentencePieces:
    return Tokenizer(file) if file.name == _TOKENIZER else SentencePieces(file)


def _split_build(model: str) -> tuple[str, str]:
    place, mark, build = model.rpartition("#")
    if mark and (build in ("int8", "float32") or build.endswith(".onnx")):
        return place, build
    if mark and not re.search(r"[/\\]", build):  # else it is part of a folder's path
        raise UsageError(f"After # comes int8, float32 or an .onnx file, not {build!r}.")
    return model, ""
