"""How values are written in a replica.

A drawer's *handle* is a block's number, shifted by 24 bits, plus its place in that block. A block
is one transaction of a push. A source's drawers have consecutive handles, and its own is the first.

`terms` is sorted, for binary search. Each element is 47 bits of a term's hash, then a 16-bit count.
An element of a posting list is a place in the block, a 16-bit length and an 8-bit count.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from recall.store import labels
from recall.store.sources import fingerprint

PLACE_BITS, COUNT_BITS = 24, 16
MOST_COUNTED = (1 << COUNT_BITS) - 1
LONGEST_NAME = 500  # characters; a B-tree's entry holds 2,704 bytes


@lru_cache(maxsize=1 << 17)
def term_code(term: str) -> int:
    return fingerprint(term.encode()) >> COUNT_BITS


def counted(counts: Mapping[str, int]) -> str:
    return array(
        sorted(
            term_code(it) << COUNT_BITS | min(count, MOST_COUNTED) for it, count in counts.items()
        )
    )


def label_code(name: str, value: str) -> int:
    return fingerprint(f"{name}\0{value}".encode())


def label_codes(name: str, value: str) -> list[int]:
    """A tag also stands under each tag above it."""
    parts = value.split("/") if name == labels.TAG else [value]
    return [label_code(name, "/".join(parts[:end])) for end in range(1, len(parts) + 1)]


def array(numbers: Iterable[float]) -> str:
    """As text, so that a statement alone says what type it has."""
    return f"{{{','.join(map(str, numbers))}}}"


def plain(value: Any) -> Any:
    """PostgreSQL's text cannot hold NUL, so it becomes the replacement character."""
    if isinstance(value, list):
        return list(map(plain, value))
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
