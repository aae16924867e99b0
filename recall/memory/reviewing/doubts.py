"""Lessons that have lost their evidence, or that the user or the facts now speak against."""

from collections.abc import Iterator, Sequence

from recall.library import Library
from recall.memory.checking.checker import check
from recall.memory.reviewing.grouping import Group
from recall.memory.reviewing.outcome import Doubt, Evidence
from recall.records import Lesson


def doubts(library: Library, groups: Sequence[Group]) -> list[Doubt]:
    """About the lessons that have not been retired."""
    live = [(it.lesson, it) for it in groups if it.lesson and it.lesson.status != "retired"]
    found = [doubt for lesson, group in live for doubt in _by_evidence(library, lesson, group)]
    for wing in sorted({lesson.wing for lesson, _ in live}):
        found += _by_facts(library, [lesson for lesson, _ in live if lesson.wing == wing], wing)
    return found


def _by_evidence(library: Library, lesson: Lesson, group: Group) -> Iterator[Doubt]:
    against = [it.evidence for it in group.overruled_by if it.reply.drawer not in lesson.against]
    hits = filter(None, (library.drawer(it) for it in lesson.against))
    against += (Evidence(hit.id, hit.text, hit.date) for hit in hits)
    if against:
        yield Doubt(lesson.id, lesson.text, "contradicted", "This speaks against it.", against)
    support = (library.drawer(it) for it in lesson.evidence)
    if (
        lesson.evidence
        and not group.remarks
        and all(not it or it.kind == "history" for it in support)
    ):
        reason = "All its evidence is gone or has been replaced."
        yield Doubt(lesson.id, lesson.text, "stale", reason, [])


def _by_facts(library: Library, lessons: Sequence[Lesson], wing: str) -> Iterator[Doubt]:
    """One check for all of a wing's, with each lesson as an item of a list."""
    draft = "\n".join(f"- {' '.join(it.text.split())}" for it in lessons)
    for finding in check(library, draft, wing=wing).findings:
        if finding.kind != "near-miss":
            lesson, cited = lessons[finding.line - 1], finding.citation
            evidence = [Evidence(cited.id, cited.text)]
            if finding.kind == "contradiction":
                yield Doubt(lesson.id, lesson.text, "contradicted", finding.message, evidence)
            else:
                yield Doubt(lesson.id, lesson.text, "stale", finding.message, evidence)
