"""Text to vectors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from recall.errors import ModelUnavailableError

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    """A model. Creating one is cheap; any method may raise `ModelUnavailableError`."""

    @property
    def name(self) -> str:
        """The model's identity. Vectors made under different names are never compared."""

    def fetch(self) -> None:
        """Gets whatever the model needs. No other method downloads anything."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text, from all of that text and from nothing else."""

    def embed_query(self, query: str) -> Vectors:
        """The unit vector to compare those with."""

    def familiarity(self, text: str) -> float:
        """How well the model knows the text's language, from 0 to 1."""


class Reranker(Protocol):
    """A model that judges passages against a query. It may raise `ModelUnavailableError`."""

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """For each passage, the log-odds that it answers the query."""

    def familiarity(self, text: str) -> float:
        """How well the model knows the text's language, from 0 to 1."""


@contextmanager
def unavailable_on_error(what: str) -> Iterator[None]:
    """For calls into model libraries, whose errors have no common base and run to many lines."""
    try:
        yield
    except ModelUnavailableError:
        raise
    except Exception as error:
        raise ModelUnavailableError(f"{what} ({one_line(str(error) or repr(error))})") from error


def one_line(text: str) -> str:
    return " ".join(text.split())[:200].rstrip(". ")
