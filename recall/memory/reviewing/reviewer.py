"""Proposing lessons from the user's corrections, and finding those that no longer hold."""

from collections.abc import Iterable, Sequence

import numpy as np

from recall.embed import Vectors
from recall.errors import ModelUnavailableError
from recall.library import Library
from recall.memory.lessons import Lessons
from recall.memory.reviewing.corrections import correction_in
from recall.memory.reviewing.doubts import doubts
from recall.memory.reviewing.grouping import Group, Remark, gather
from recall.memory.reviewing.outcome import Candidate, Review
from recall.records import plain
from recall.search.filters import is_among
from recall.store import exchanges, vectors
from recall.store.index import Index
from recall.text import analyzer


def review(library: Library, *, wing: str | None = None, dry_run: bool = False) -> Review:
    """Saves the candidates, and new evidence for known lessons, unless it is a `dry_run`."""
    sees = library.narrowed(wing).sees
    lessons = [it for it in Lessons(library).list() if sees(it.wing) or it.scope == "everywhere"]
    notes: list[str] = []
    with library.reading() as index:
        replies = _once_each(it for it in exchanges.replies(index) if sees(it.wing))
        found = [Remark(it, said) for it in replies if (said := correction_in(it.text))]
        remarks = [it for it in found if not _is_echo(index, it)]
        model = vectors.model_of(index)
    texts = [*(it.text for it in lessons), *(it.correction.text for it in remarks)]
    groups = gather(lessons, remarks, *_embedded(library, model, texts, notes))
    kept = [_kept(library, it, dry_run) for it in groups if it.is_worth_keeping]
    candidates = sorted(filter(None, kept), key=lambda it: -len(it.evidence))
    return Review(candidates, doubts(library, groups), len(replies), dry_run, notes)


def _once_each(replies: Iterable[exchanges.Reply]) -> list[exchanges.Reply]:
    """A fork repeats its parent's turns, to the second, and that is no repetition."""
    first: dict[object, exchanges.Reply] = {}
    for it in replies:
        first.setdefault((it.wing, it.time, it.text) if it.time else it.row, it)
    return list(first.values())


def _is_echo(index: Index, remark: Remark) -> bool:
    """Words that a tool or the assistant had first were pasted, however they are dressed."""
    words = " ".join(analyzer.tokens(remark.correction.text))
    earlier = exchanges.said_by_others(index, remark.reply)
    return any(words in " ".join(analyzer.tokens(text)) for text in earlier)


def _embedded(
    library: Library, model: vectors.Model | None, texts: Sequence[str], notes: list[str]
) -> tuple[Vectors, float]:
    """The texts' vectors, and the cosine of unrelated ones."""
    if model and texts:
        try:
            embedder = library.indexer.models.of_vectors(model.name)
            return embedder.embed(texts), model.unrelated_cosine
        except ModelUnavailableError as error:
            notes.append(f"{error}.")
    if texts:
        notes.append("Without vectors, only corrections in the same words were grouped.")
    distinct, which = np.unique(list(map(plain, texts)), return_inverse=True)
    return np.eye(len(distinct), dtype=np.float32)[which.astype(np.intp)], 0.0


def _kept(library: Library, group: Group, dry_run: bool) -> Candidate | None:
    """Saves it. Only what still awaits a decision is a candidate."""
    lesson, lessons = group.lesson, Lessons(library)
    # A lesson's evidence stays in its wing, whose readers may see no other.
    said = [it.reply.drawer for it in group.remarks if is_among(it.reply.wing, (group.wing,))]
    fresh = [it for it in said if not (lesson and it in (*lesson.evidence, *lesson.against))]
    if fresh and not dry_run:
        why = "the user corrected an agent"
        if lesson:
            lessons.update(lesson.id, evidence=fresh, why=why)
        else:
            lesson = lessons.propose(group.text, evidence=fresh, wing=group.wing, why=why).record
    if lesson and lesson.status != "candidate":
        return None
    evidence = [it.evidence for it in group.remarks]
    return Candidate(
        lesson.id if lesson else None, group.text, group.wing, not group.lesson, evidence
    )
