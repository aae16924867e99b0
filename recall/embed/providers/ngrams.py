"""No model: a text's stems and character trigrams, hashed. It knows spelling, not meaning."""

import math
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recall.embed import Vectors, pooling
from recall.embed.tokens import any_language
from recall.text import analyzer

DIMENSIONS = 512
_GRAM_WEIGHT = 0.5
_FULL_LENGTH = 6  # bytes; a shorter stem is likely a function word, and counts for less


class Ngrams:
    name = "ngrams"

    def __init__(self, model: str, folder: Path, settings: Mapping[str, str]) -> None:
        pass

    def fetch(self) -> None:
        pass

    def embed(self, texts: Sequence[str]) -> Vectors:
        return np.stack([self.embed_query(text) for text in texts])

    def embed_query(self, query: str) -> Vectors:
        buckets = np.zeros(DIMENSIONS)
        for feature, weight in _features(query).items():
            sign, bucket = divmod(zlib.crc32(feature) % (2 * DIMENSIONS), DIMENSIONS)
            buckets[bucket] += weight if sign else -weight
        if not buckets.any():
            buckets[0] = 1
        return pooling.unit(_rotation() @ buckets, self.name)

    def familiarity(self, text: str) -> float:
        return any_language(text)


def _features(text: str) -> dict[bytes, float]:
    stems = Counter(term.encode() for term in analyzer.terms(text))
    words = (f"<{word}>" for word in analyzer.tokens(text) if len(word) > 3)
    grams = Counter(f" {it[at : at + 3]}".encode() for it in words for at in range(len(it) - 2))
    return {
        stem: math.sqrt(count) * min(1, len(stem) / _FULL_LENGTH) ** 2
        for stem, count in stems.items()
    } | {gram: math.sqrt(count) * _GRAM_WEIGHT for gram, count in grams.items()}


@cache
def _rotation() -> NDArray[np.float64]:
    """Hadamard's matrix keeps every cosine and fills every dimension, as a scan of signs needs."""
    numbers = np.arange(DIMENSIONS)
    return np.where(np.bitwise_count(numbers[:, None] & numbers) % 2, -1.0, 1.0)
