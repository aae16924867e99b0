"""The signals that order the head. A drawer's score is their weighted sum.

Each returns a value for every drawer of the head, or None where it does not apply. Those about
who spoke only ever lower a turn, so that in a mixed index they give chats no edge over notes.
The weights were fitted together; docs/benchmarks.md has the method and what each is worth.
"""

from collections.abc import Callable

import numpy as np

from recall.search import literals
from recall.search.evidence import Evidence
from recall.store.bm25 import Floats
from recall.store.labels import FIRST_NAME_SHIFT, speaker_code
from recall.store.protocol import Mask

Values = Floats | Mask | None

_ASSISTANT = speaker_code("assistant")
_ROLES = {_ASSISTANT, speaker_code("user"), speaker_code("tool")}  # words, not names
# What a term counts in the drawer itself, 1 before, 2 before and 1 after. A turn leans on what
# was just said; a passage mostly stands alone.
_TURN_NEARNESS = np.array([[1], [0.9], [0.5], [0.5]])
_PASSAGE_NEARNESS = np.array([[1], [0.4], [0.2], [0.4]])
_FULL_TURN = 60  # terms
_FADING_DAYS = 10
_YEAR = 365.2425


def keywords(it: Evidence) -> Values:
    """Its BM25."""
    return it.head.keyword / it.keyword_unit


def meaning(it: Evidence) -> Values:
    """Its cosine with the query."""
    return it.closeness


def source_keywords(it: Evidence) -> Values:
    """The BM25 of its whole source."""
    scores = it.head.keyword_of_source
    return scores * (it.keyword_trust / (scores.max() or 1))


def source_meaning(it: Evidence) -> Values:
    """The best cosine in its source."""
    return None if it.closeness is None else it.best_in_source(it.closeness)


def coverage(it: Evidence) -> Values:
    """How much of the query it holds, or is held just around it."""
    nearness = np.where(it.is_turn, _TURN_NEARNESS, _PASSAGE_NEARNESS)
    held = it.scan.importance @ (it.head.holds * nearness).max(axis=1)
    return np.asarray(held * (it.keyword_trust / it.findable))


def reply(it: Evidence) -> Values:
    """It follows a question that matches."""
    asked = it.head.follows_question
    return asked * it.head.keyword_before / it.keyword_unit if asked.any() else None


def opening(it: Evidence) -> Values:
    """It opens a conversation, which is where the subject is stated."""
    return it.head.opens & it.is_turn if it.is_turn.any() else None


def substance(it: Evidence) -> Values:
    """Against short turns, which BM25 favours although they say little."""
    if not it.is_turn.any():
        return None
    return np.asarray(it.is_turn * np.log(np.minimum((it.head.length + 5) / _FULL_TURN, 1)))


def speaker(it: Evidence) -> Values:
    """Against the other speakers of a conversation in which one is asked about by name."""
    if not it.is_turn.any():
        return None
    codes = set(map(speaker_code, it.query.words)) - _ROLES
    first_names = {code >> FIRST_NAME_SHIFT for code in codes}
    spoke = (it.head.speaker >> FIRST_NAME_SHIFT).tolist()
    named = np.array([name in first_names for name in spoke], np.float64)
    return named - it.best_in_source(named) if named.any() else None


def first_person(it: Evidence) -> Values:
    """Against an assistant's turns when people ask about themselves."""
    words = set(it.query.words)
    if words.isdisjoint(("i", "me", "my")) or not words.isdisjoint(("you", "your")):
        return None
    return np.where((it.head.speaker == _ASSISTANT) | (it.head.aside & it.is_turn), -1.0, 0.0)


def aside(it: Evidence) -> Values:
    """Against tools' output and front matter, which rank below what people said and wrote."""
    return np.where(it.head.aside, -1.0, 0.0) if it.head.aside.any() else None


def date(it: Evidence) -> Values:
    """It is from the time that the query names. Events are told after they happen, not before."""
    period, day = it.query.period, it.head.day
    if period is None:
        return None
    start, end = period.start.toordinal(), period.end.toordinal()
    moved = (day - start + _YEAR / 2) % _YEAR + start - _YEAR / 2 if period.yearly else day
    gap = 3 * np.maximum(start - moved, 0) + np.maximum(moved - end, 0)
    return np.asarray(np.exp(-gap / _FADING_DAYS) * (day > 0))


def name(it: Evidence) -> Values:
    """The query is its source's title or alias, give or take a typing error."""
    return it.named if it.named.any() else None


def verbatim(it: Evidence) -> Values:
    """It holds a short query, or the identifier that is most of one, just as it was typed."""
    found = literals.holding(it)
    return found if found.any() else None


def project(it: Evidence) -> Values:
    """It is in the wing that the caller works in."""
    return it.preferred


WEIGHTS: dict[Callable[[Evidence], Values], float] = {
    keywords: 2.0,
    meaning: 0.9,
    source_keywords: 2.6,
    source_meaning: 2.3,
    coverage: 3.6,
    reply: 1.8,
    opening: 1.5,
    substance: 1.5,
    speaker: 2.8,
    first_person: 4.0,
    aside: 2.0,  # set, not fitted: no data set has any
    date: 4.5,
    name: 12.0,
    verbatim: 9.0,
    project: 1.5,  # set, not fitted: enough to settle a close call, and no more
}
