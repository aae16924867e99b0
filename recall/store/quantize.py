"""The two stored forms of a vector: its signs, to scan, and int8, to rescore."""

import numpy as np
from numpy.typing import NDArray

_STRIDE = 1 << 16  # keeps a scan's working set in the processor's cache


def to_int8(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Each vector is scaled to the full range on its own; a cosine does not mind."""
    peak = np.abs(vectors).max(axis=-1, keepdims=True)
    return np.asarray(np.rint(vectors * (127 / peak)), dtype=np.int8)


def sign_words(dimensions: int) -> int:
    return -(-dimensions // 64)


def to_signs(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    """One bit a dimension, as an array of (words, vectors): a scan reads it a word at a time."""
    bits = np.zeros((len(vectors), sign_words(vectors.shape[1]) * 64), np.bool_)
    bits[:, : vectors.shape[1]] = vectors > 0
    return np.packbits(bits, axis=1, bitorder="little").view("<u8").T


def hamming(signs: NDArray[np.uint64], query: NDArray[np.uint64]) -> NDArray[np.uint16]:
    """How many signs of each vector differ from the query's."""
    distances = np.zeros(signs.shape[1], np.uint16)
    for start in range(0, len(distances), _STRIDE):
        part = distances[start : start + _STRIDE]
        for words, word in zip(signs, query, strict=True):
            part += np.bitwise_count(words[start : start + _STRIDE] ^ word)
    return distances
