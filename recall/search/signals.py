"""The signals that order the head. A drawer's score is their weighted sum.

Each returns a value for every drawer of the head, or None where it does not apply. Those about
who spoke only ever lower a turn, so that in a mixed index they give chats no edge over notes.
The weights were fitted together; docs/benchmarks.md has the method and what each is worth.
"""

from collections.abc import Callable, Collection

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


def keywords(evidence: Evidence) -> Values:
    """Its BM25."""
    return evidence.head.keyword / evidence.keyword_unit


def meaning(evidence: Evidence) -> Values:
    """Its cosine with the query."""
    return evidence.closeness


def source_keywords(evidence: Evidence) -> Values:
    """The BM25 of its whole source."""
    scores = evidence.head.keyword_of_source
    return scores * (evidence.keyword_trust / (scores.max() or 1))


def source_meaning(evidence: Evidence) -> Values:
    """The best cosine in its source."""
    return None if evidence.closeness is None else evidence.best_in_source(evidence.closeness)


def coverage(evidence: Evidence) -> Values:
    """How much of the query it holds, or is held just around it."""
    nearness = np.where(evidence.is_turn, _TURN_NEARNESS, _PASSAGE_NEARNESS)
    held = evidence.scan.importance @ (evidence.head.holds * nearness).max(axis=1)
    return np.asarray(held * (evidence.keyword_trust / evidence.findable))


def reply(evidence: Evidence) -> Values:
    """It follows a question that matches."""
    asked = evidence.head.follows_question
    return asked * evidence.head.keyword_before / evidence.keyword_unit if asked.any() else None


def opening(evidence: Evidence) -> Values:
    """It opens a conversation, which is where the subject is stated."""
    return evidence.head.opens & evidence.is_turn if evidence.is_turn.any() else None


def substance(evidence: Evidence) -> Values:
    """Against short turns, which BM25 favours although they say little."""
    if not evidence.is_turn.any():
        return None
    return np.asarray(
        evidence.is_turn * np.log(np.minimum((evidence.head.length + 5) / _FULL_TURN, 1))
    )


def speaker(evidence: Evidence) -> Values:
    """Against the other speakers of a conversation in which one is asked about by name."""
    if not evidence.is_turn.any():
        return None
    codes = set(map(speaker_code, evidence.query.words)) - _ROLES
    first_names = {code >> FIRST_NAME_SHIFT for code in codes}
    spoke = (evidence.head.speaker >> FIRST_NAME_SHIFT).tolist()
    named = np.array([name in first_names for name in spoke], np.float64)
    return named - evidence.best_in_source(named) if named.any() else None


def first_person(evidence: Evidence) -> Values:
    """Against an assistant's turns when people ask about themselves."""
    words = set(evidence.query.words)
    if words.isdisjoint(("i", "me", "my")) or not words.isdisjoint(("you", "your")):
        return None
    return np.where(
        (evidence.head.speaker == _ASSISTANT) | (evidence.head.aside & evidence.is_turn), -1.0, 0.0
    )


def aside(evidence: Evidence) -> Values:
    """Against tools' output and front matter, which rank below what people said and wrote."""
    return np.where(evidence.head.aside, -1.0, 0.0) if evidence.head.aside.any() else None


def date(evidence: Evidence) -> Values:
    """It is from the time that the query names. Events are told after they happen, not before."""
    period, day = evidence.query.period, evidence.head.day
    if period is None:
        return None
    start, end = period.start.toordinal(), period.end.toordinal()
    moved = (day - start + _YEAR / 2) % _YEAR + start - _YEAR / 2 if period.yearly else day
    gap = 3 * np.maximum(start - moved, 0) + np.maximum(moved - end, 0)
    return np.asarray(np.exp(-gap / _FADING_DAYS) * (day > 0))


def name(evidence: Evidence) -> Values:
    """The query is its source's title or alias, give or take a typing error."""
    return evidence.named if evidence.named.any() else None


def verbatim(evidence: Evidence) -> Values:
    """It holds a short query, or the identifier that is most of one, just as it was typed."""
    found = literals.holding(evidence)
    return found if found.any() else None


def project(evidence: Evidence) -> Values:
    """It is in the wing that the caller works in."""
    return evidence.preferred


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


def weighted(evidence: Evidence, without: Collection[str]) -> dict[str, Floats]:
    """Each signal that applies, by its name. With none, all drawers are equal."""
    scores = {
        signal.__name__: weight * values
        for signal, weight in WEIGHTS.items()
        if signal.__name__ not in without and (values := signal(evidence)) is not None
    }
    return scores or {"nothing": np.zeros(evidence.size)}
