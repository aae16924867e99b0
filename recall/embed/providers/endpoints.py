"""Models behind an HTTP API: OpenAI's, which many servers copy, and Ollama's."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from recall.embed import Vectors, pooling, recipe, transport
from recall.embed.tokens import any_language
from recall.embed.transport import Patience, TooLargeError
from recall.errors import ModelUnavailableError, UsageError

# Even at a token a byte, these keep within OpenAI's 8,192 an input and 300,000 a request.
BATCH = 32
LONGEST = 2000  # characters
_SHORTEST = 16  # a server that calls this too long has some other fault
_FOR_TEXTS = Patience(timeout=120, attempts=6)
_QUERY_TIMEOUT = 5


class _Endpoint(ABC):
    provider: ClassVar[str]
    path: ClassVar[str]
    default_url: ClassVar[str]
    options: ClassVar[Mapping[str, object]]

    def __init__(self, model: str, folder: Path, settings: Mapping[str, str]) -> None:
        if unknown := settings.keys() - {"url", "query_timeout"}:
            raise UsageError(f"[endpoint] takes url and query_timeout, not {min(unknown)!r}.")
        self.name, self._model = f"{self.provider}:{model}", model
        self._url = settings.get("url", self.default_url).strip().rstrip("/")
        if self._url:
            transport.check_url(self._url)
        self._for_queries = Patience(_seconds(settings.get("query_timeout", _QUERY_TIMEOUT)), 1)
        self._recipe = recipe.by_name(model)
        self._dimensions: int | None = None

    def fetch(self) -> None:
        if not self._url:
            raise ModelUnavailableError(
                f"The model {self.name} needs a url in the [endpoint] table of config.toml"
            )

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embed(texts, self._recipe.passage_prefix, _FOR_TEXTS)

    def embed_query(self, query: str) -> Vectors:
        return np.asarray(self._embed([query], self._recipe.query_prefix, self._for_queries)[0])

    def familiarity(self, text: str) -> float:
        return any_language(text)

    @abstractmethod
    def _rows(self, answer: Any) -> list[Any]:
        """An answer's vectors, in the order of the inputs."""

    def _embed(self, texts: Sequence[str], prefix: str, patience: Patience) -> Vectors:
        self.fetch()
        groups = [pooling.parts(text, lambda it: len(it) <= LONGEST) for text in texts]
        parts = [part for group in groups for part in group]
        vectors: list[Vectors] = []
        for start in range(0, len(parts), BATCH):
            vectors += self._within_limits(parts[start : start + BATCH], prefix, patience)
        return pooling.pooled(groups, vectors, self.name)

    def _within_limits(self, texts: list[str], prefix: str, patience: Patience) -> list[Vectors]:
        """No API tells its limits, so whatever it refuses as too large is halved."""
        try:
            return self._ask([prefix + (it if it.strip() else ".") for it in texts], patience)
        except TooLargeError:
            if middle := len(texts) // 2:
                batches = (texts[:middle], texts[middle:])
                return [it for its in batches for it in self._within_limits(its, prefix, patience)]
            if len(texts[0]) <= _SHORTEST:
                raise
        halves = pooling.halves(texts[0])
        return [*pooling.pooled([halves], self._within_limits(halves, prefix, patience), self.name)]

    def _ask(self, inputs: list[str], patience: Patience) -> list[Vectors]:
        url = self._url.removesuffix(self.path) + self.path
        request = {"model": self._model, "input": inputs, **self.options}
        answer = transport.post(url, request, transport.key_variable(self.provider, url), patience)
        try:
            vectors = np.array(self._rows(answer), np.float32)
            count, dimensions = vectors.shape
        except (LookupError, TypeError, ValueError) as error:
            raise ModelUnavailableError(f"{url} did not answer with a table of vectors") from error
        if count != len(inputs):
            raise ModelUnavailableError(f"{url} gave {count} vectors for {len(inputs)} texts")
        self._dimensions = self._dimensions or dimensions
        if dimensions != self._dimensions:
            raise ModelUnavailableError(
                f"{url} gave vectors of {dimensions} dimensions after ones of {self._dimensions}"
            )
        return list(vectors)


class OpenAI(_Endpoint):
    provider, path = "openai", "/embeddings"
    default_url = ""  # text leaves the machine only for an address that the user wrote down
    options: ClassVar = {"encoding_format": "float"}

    def _rows(self, answer: Any) -> list[Any]:
        by_index = {item["index"]: item["embedding"] for item in answer["data"]}
        return [by_index[index] for index in range(len(answer["data"]))]


class Ollama(_Endpoint):
    provider, path = "ollama", "/api/embed"
    default_url = "http://localhost:11434"
    options: ClassVar = {"truncate": False}  # or it cuts a long text without a word

    def _rows(self, answer: Any) -> list[Any]:
        return list(answer["embeddings"])


def _seconds(value: str | float) -> float:
    with suppress(TypeError, ValueError):
        if 0 < float(value) < math.inf:
            return float(value)
    raise UsageError(f"query_timeout must be a number of seconds above 0, not {value!r}.")
