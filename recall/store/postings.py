"""Posting lists: which drawers of a segment hold a term, and how often.

A list is a run of 3-byte entries in rising order: the drawer's position in its segment (uint16,
little-endian), then the count (uint8, capped at 255, where BM25 has long been flat). Delta coding
would be smaller, but these are read by numpy as they lie.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

ENTRY = np.dtype([("position", "<u2"), ("count", "u1")])
MAX_DRAWERS = 1 << 16

Lists = Iterable[tuple[str, bytes]]


def invert(drawer_terms: Sequence[Sequence[str]]) -> list[tuple[str, bytes]]:
    """The posting lists of drawers that are given as lists of terms."""
    numbering: dict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(numbering.__getitem__, chain.from_iterable(drawer_terms)), np.int64)
    positions = np.repeat(np.arange(len(drawer_terms)), [len(terms) for terms in drawer_terms])
    pairs, counts = np.unique(numbers * MAX_DRAWERS + positions, return_counts=True)
    entries = np.empty(len(pairs), ENTRY)
    entries["position"], entries["count"] = pairs % MAX_DRAWERS, np.minimum(counts, 255)
    return sorted(_split(numbering, entries, np.bincount(pairs // MAX_DRAWERS)))


def decode(blobs: Sequence[bytes]) -> tuple[NDArray[np.void], NDArray[np.intp]]:
    """The entries of several lists end to end, and each list's length."""
    sizes = np.fromiter(map(len, blobs), np.intp, len(blobs)) // ENTRY.itemsize
    return np.frombuffer(b"".join(blobs), ENTRY), sizes


def merge(segments: Iterable[tuple[Lists, NDArray[np.bool_]]]) -> list[tuple[str, bytes]]:
    """The lists of several segments as one. Each comes with a mask of the drawers to keep."""
    merged: dict[str, bytes] = defaultdict(bytes)
    offset = 0
    for lists, keep in segments:
        by_term = dict(lists)
        entries, sizes = decode(list(by_term.values()))
        kept = keep[entries["position"]]
        entries = entries[kept]
        entries["position"] = (np.cumsum(keep) - 1 + offset)[entries["position"]]
        kept_sizes = np.add.reduceat(kept, np.cumsum(sizes) - sizes, dtype=np.intp)
        for term, blob in _split(by_term, entries, kept_sizes):
            merged[term] += blob
        offset += int(keep.sum())
    return sorted(merged.items())


def _split(
    terms: Iterable[str], entries: NDArray[np.void], sizes: NDArray[np.intp]
) -> Iterator[tuple[str, bytes]]:
    data = entries.tobytes()
    edges = pairwise([0, *(np.cumsum(sizes) * ENTRY.itemsize).tolist()])
    for term, (start, end) in zip(terms, edges, strict=True):
        if start < end:
            yield term, data[start:end]
