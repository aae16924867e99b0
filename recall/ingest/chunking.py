"""Cutting text into drawers. Nothing is dropped but the white space between them.

Sizes are in units that track a subword tokenizer in any script without being tied to a model,
so changing the model never moves a cut. Any change to the cuts needs a new `store.index.FORMAT`.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from recall.types import Drawer, Turn

BUDGET = 220  # leaves a 256-token window room for the title and heading trail
SCRAP = 20  # less than this, such as a lone heading, stays with its neighbour

_UNITS = re.compile(r"https?://\S+|[A-Za-z]{1,7}|\d{1,2}|[\u00c0-\u1fff]{1,3}|\S")
_WIDEST_UNIT = 8  # in characters, on average: bounds a drawer full of addresses or white space
# Where to cut when the document's own structure gives no more places, best first.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n[ \t]*\n",
        r"\n(?=[ \t]*(?:[-*+•]|\d+[.)]) )",
        r"(?<![\s\d].)[.!?][\"')\]]*\s+(?![a-z])|[。！？।؟]\s*",
        r"\n",
        r"(?:(?<!\S)\S++\s++){1,12}",
        r"(?s:.{1,64})",
    )
]
# Embedded images and the like: megabytes that no one searches for.
_ENCODED_DATA = re.compile(r";base64,([A-Za-z0-9+/=]{64,}+(?:\n[A-Za-z0-9+/=]{60,}+)*+)")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Section:
    """The characters from `start` to `end`, under one heading trail."""

    start: int
    end: int
    heading: str = ""


def line_starts(text: str | bytes) -> list[int]:
    """The offset at which each line starts, and one more past the end."""
    lines = text.split("\n") if isinstance(text, str) else text.split(b"\n")
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def cut_sections(
    text: str, sections: Iterable[Section], blocks: Sequence[Sequence[int]] = ()
) -> list[Drawer]:
    """`blocks` holds the offsets at which blocks start, sorted, for each depth of nesting."""
    lines = line_starts(text)
    return [
        Drawer(
            text[start:end], section.heading, bisect_right(lines, start), bisect_left(lines, end)
        )
        for section in sections
        for start, end in _cut(text, section.start, section.end, blocks)
    ]


def cut_text(text: str) -> list[Drawer]:
    return cut_sections(text, [Section(0, len(text))])


def cut_turns(turns: Iterable[Turn], first: int = 0) -> list[Drawer]:
    return [
        Drawer(
            turn.text[start:end],
            turn=position,
            speaker=turn.speaker,
            date=turn.time.isoformat() if turn.time else None,
            aside=turn.tool,
        )
        for position, turn in enumerate(turns, first)
        for start, end in _cut(turn.text, 0, len(turn.text), ())
    ]


def _cut(text: str, start: int, end: int, blocks: Sequence[Sequence[int]]) -> Iterator[Span]:
    edges = [edge for data in _ENCODED_DATA.finditer(text, start, end) for edge in data.span(1)]
    for first, last in zip([start, *edges[1::2]], [*edges[::2], end], strict=True):
        for span in _pack(list(_pieces(text, first, last, blocks, 0))):
            if trimmed := _trim(text, *span):
                yield trimmed


def _pieces(
    text: str, start: int, end: int, blocks: Sequence[Sequence[int]], level: int
) -> Iterator[tuple[int, int, int]]:
    """Spans within the budget, with their sizes, made with as few and as good cuts as will do."""
    if end - start <= BUDGET * _WIDEST_UNIT:
        size = max(len(_UNITS.findall(text, start, end)), (end - start) // _WIDEST_UNIT)
        if size <= BUDGET:
            yield start, end, size
            return
    cuts: Sequence[int] = ()
    while not cuts:
        if level < len(blocks):
            offsets = blocks[level]
            cuts = offsets[bisect_right(offsets, start) : bisect_left(offsets, end)]
        else:
            breaks = _BREAKS[level - len(blocks)].finditer(text, start, end)
            cuts = [found.end() for found in breaks if found.end() < end]
        level += 1
    for first, last in pairwise([start, *cuts, end]):
        yield from _pieces(text, first, last, blocks, level)


def _pack(pieces: list[tuple[int, int, int]]) -> list[Span]:
    """Joins neighbouring pieces into spans of about equal size."""
    total = sum(size for _, _, size in pieces)
    even_share = total / max(1, math.ceil(total / BUDGET))
    starts, filled, left = [pieces[0][0]], 0, total
    for start, _, size in pieces:
        full = filled + size > BUDGET or filled >= even_share
        if full and filled >= SCRAP and left >= SCRAP:
            starts.append(start)
            filled = 0
        filled += size
        left -= size
    return list(pairwise([*starts, pieces[-1][1]]))


def _trim(text: str, start: int, end: int) -> Span | None:
    """Drops blank lines at both ends, but keeps the first line's indentation."""
    span = text[start:end].rstrip()
    blank = len(span) - len(span.lstrip())
    return (start + span.rfind("\n", 0, blank) + 1, start + len(span)) if span else None
