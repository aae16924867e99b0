"""How values are written in a replica.

A drawer's *handle* is a block's number, shifted by 24 bits, plus its place in that block. A block
is one transaction of a push. A source's drawers have consecutive handles, and its own is the first.

An element of a drawer's `terms` is 55 bits of a term's hash, then an 8-bit count. An element of a
posting list is a drawer's place in the block, its length in 16 bits, and that count.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recall.store import labels
from recall.store.sources import fingerprint

PLACE_BITS = 24
LONGEST_NAME = 500  # characters; a B-tree's entry holds 2,704 bytes


@lru_cache(maxsize=1 << 17)
def term_code(term: str) -> int:
    return fingerprint(term.encode()) >> 8


def counted(terms: Iterable[str]) -> str:
    return array(term_code(term) << 8 | min(count, 0xFF) for term, count in Counter(terms).items())


def label_code(name: str, value: str) -> int:
    return fingerprint(f"{name}\0{value}".encode())


def label_codes(name: str, value: str) -> list[int]:
    """A tag also stands under each tag above it."""
    parts = value.split("/") if name == labels.TAG else [value]
    return [label_code(name, "/".join(parts[:end])) for end in range(1, len(parts) + 1)]


def array(numbers: Iterable[float]) -> str:
    """As text, so that a statement alone says what type it has."""
    return f"{{{','.join(map(str, numbers))}}}"


def vector(values: NDArray[np.int8]) -> str:
    """A half-precision float holds an int8 exactly, so cosines are the index's own."""
    return str(values.tolist())


def plain(value: Any) -> Any:
    """PostgreSQL's text cannot hold NUL, so it becomes the replacement character."""
    if isinstance(value, list):
        return list(map(plain, value))
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
