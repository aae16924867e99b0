"""Where in a hit the query matched, for showing it in little space."""

from bisect import bisect_left
from itertools import filterfalse

import regex

from recall.search.query import Query
from recall.text import analyzer

Span = tuple[int, int]

_WORD = regex.compile(rf"{analyzer.LETTER}+(?:\+\+|#)?", regex.V1)
_UNSPACED = regex.compile(rf"[{analyzer.SYLLABIC}{analyzer.CLUSTERED}]")
_LEAD_IN = 0.25  # of an excerpt, before its first match


def matches(text: str, query: Query) -> list[Span]:
    """The spans that match a term, in order and without overlaps."""
    wanted = {term for term in query.terms if not term.endswith(analyzer.PREFIX_MARK)}
    spans: list[Span] = []
    for chunk in _chunks_like(text, wanted):
        words = [
            it.span()
            for it in _WORD.finditer(chunk)
            if not wanted.isdisjoint(analyzer.terms(it[0]))
        ]
        at = -1
        while words and (at := text.find(chunk, at + 1)) >= 0:
            if not (text[at - 1 : at] + text[at + len(chunk) : at + len(chunk) + 1]).strip():
                spans += ((at + start, at + end) for start, end in words)
    for term in filter(_UNSPACED.match, wanted):
        spans += (found.span() for found in regex.finditer(regex.escape(term), text))
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined


def best_lines(text: str, query: Query, count: int) -> list[tuple[int, str]]:
    """The lines with the most distinct matches, in order, each with its 0-based number."""
    lines = [(number, line) for number, line in enumerate(text.split("\n")) if line.strip()]
    ranked = sorted(lines, key=lambda it: -_variety(it[1], matches(it[1], query)))
    return sorted(ranked[:count])


def excerpt(text: str, query: Query, width: int) -> str:
    """About `width` characters around the most distinct matches, with … where text was cut."""
    if len(text) <= width:
        return text
    spans, lead = matches(text, query), int(width * _LEAD_IN)

    def in_reach(first: int) -> int:
        return _variety(text, spans[first : bisect_left(spans, (spans[first][0] + width - lead,))])

    start = spans[max(range(len(spans)), key=in_reach)][0] - lead if spans else 0
    start = max(0, min(start, len(text) - width))
    end = start + width
    # Cut between words where there is a space close by.
    if start:
        start = max(start, text.find(" ", start, start + lead) + 1)
    if end < len(text) and (space := text.rfind(" ", end - lead, end)) > 0:
        end = space
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _chunks_like(text: str, terms: set[str]) -> set[str]:
    """The runs without spaces that are worth analyzing: a stem starts as its word does."""
    chunks = list(set(text.split()))
    found, lowered = set(filterfalse(str.isascii, chunks)), "\n".join(chunks).lower()
    for start in {term[:-1][:3] or term for term in terms}:
        at = -1
        while (at := lowered.find(start, at + 1)) >= 0:
            found.add(chunks[lowered.count("\n", 0, at)])
    return found


def _variety(text: str, spans: list[Span]) -> int:
    return len({text[start:end].lower() for start, end in spans})
