"""Finding a query in a drawer just as it was typed."""

from collections.abc import Iterator

import numpy as np
import regex

from recall.search.evidence import Evidence
from recall.search.query import Query, weighted_terms
from recall.store.protocol import Mask
from recall.text import analyzer
from recall.text.context import trail

_MOST_READ = 30
_LONGEST = 12  # words
_CODE_LIKE = regex.compile(r"\w[_./:]+\w|\w-\d|\p{Ll}\p{Lu}|^--?\w|\w(?:\+\+|#)")
_SYLLABLE = f"[{analyzer.SYLLABIC}]"
# In Chinese, Japanese and Korean people space words as they please.
_LOOSE_SPACE = regex.compile(f"(?<={_SYLLABLE}) | (?={_SYLLABLE})")
_SYLLABLE_PAIR = regex.compile(_SYLLABLE * 2)


def holding(evidence: Evidence) -> Mask:
    """Which drawers of the head hold a literal that makes up most of the query."""
    found, head, importance = (
        np.zeros(evidence.size, np.bool_),
        evidence.head,
        evidence.scan.importance,
    )
    for literal in dict.fromkeys(_literals(evidence.query)):
        its_terms = weighted_terms(literal)
        rows = {row: term for row, term in enumerate(evidence.query.terms) if term in its_terms}
        needed = [row for row, term in rows.items() if not _SYLLABLE_PAIR.fullmatch(term)]
        suspects = np.flatnonzero(head.holds[needed, 0].all(axis=0))
        if len(suspects) and importance[list(rows)].sum() > importance.sum() / 2:
            order = np.lexsort((head.id[suspects], -head.keyword[suspects]))
            suspects = suspects[order[:_MOST_READ]]
            hits = evidence.scan.hits(head.handle[suspects])
            texts = (f"{trail(hit.title, hit.heading)} {hit.text}" for hit in hits)
            found[suspects] |= [_stands_in(_plain(literal), _plain(text)) for text in texts]
    return found


def _literals(query: Query) -> Iterator[str]:
    """Its identifiers, and all of it if it is short. A lone word of letters is left to its stem."""
    words = [word.strip("\"'`“”(),.?!:;") for word in query.text.split()]
    yield from filter(_CODE_LIKE.search, words)
    if len(words) <= _LONGEST and (len(query.terms) > 2 or regex.search(_SYLLABLE, query.text)):
        yield " ".join(words)


def _plain(text: str) -> str:
    text = " ".join(analyzer.fold(text).split())
    return text if text.isascii() else _LOOSE_SPACE.sub("", text)


def _stands_in(literal: str, text: str) -> bool:
    """And not as a part of a longer word."""
    at = text.find(literal)
    while at >= 0:
        end = at + len(literal)
        edges = ((literal[0], text[at - 1 : at]), (literal[-1], text[end : end + 1]))
        if not any(
            (own + next_).isascii() and (next_.isalnum() or next_ == "_") for own, next_ in edges
        ):
            return True
        at = text.find(literal, at + 1)
    return False
