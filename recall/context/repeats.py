"""Telling a passage that says again what another has said."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from recall.text import analyzer
from recall.types import Hit

ALIKE = 0.85  # of two texts' pairs of words, the share that both have

_DIGITS = re.compile(r"\d+")


def distinct(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Leaves out each hit that nearly repeats an earlier one.

    With another figure or speaker it is kept, since that may be the very thing that changed.
    """
    seen: dict[object, list[set[tuple[str, str]]]] = {}
    for hit in hits:
        pairs = set(pairwise(["", *(analyzer.tokens(hit.text) or [hit.text]), ""]))
        earlier = seen.setdefault((hit.speaker, *_DIGITS.findall(hit.text)), [])
        if not any(len(pairs & it) >= ALIKE * len(pairs | it) for it in earlier):
            earlier.append(pairs)
            yield hit
