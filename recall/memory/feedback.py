"""Feedback on searches, kept as cases for `recall bench cases`. It never changes a ranking."""

import os
from typing import Literal, get_args

from recall.errors import UsageError
from recall.home import real_path
from recall.library import Library
from recall.memory.tracing import Trace
from recall.memory.writing import Saved, changing, records_of
from recall.records import Feedback

Verdict = Literal["right", "wrong", "missed"]


def all_of(library: Library) -> list[Feedback]:
    return records_of(library, Feedback)


def record(
    library: Library, target: str, verdict: Verdict, query: str | None, trace: int | None
) -> Saved[Feedback]:
    """All that is said of one query makes one record, and a later verdict replaces an earlier."""
    if verdict not in get_args(Verdict):
        raise UsageError(f"The verdict must be one of {', '.join(get_args(Verdict))}.")
    if verdict == "missed" and os.path.exists(real_path(target)) and not library.wings:
        name, aliases, wing = real_path(target), {real_path(target)}, None
    else:
        hit = library.show(target, neighbors=0).hit
        # A file's path outlasts edits, but only an id tells one turn or one passage from another.
        is_file = hit.kind in ("note", "code") and os.path.isabs(hit.source)
        name = hit.source if is_file and verdict != "wrong" else hit.id
        target, aliases, wing = hit.id, {hit.id, name}, hit.wing if library.wings else None
    text = query or _traced_query(library, target, trace)
    with changing(library, f"feedback {verdict}") as draft:
        told = draft.new(Feedback, wing, text=text)
        same = next(iter(draft.like(told)), None)
        right, wrong = (
            [it for it in names if it not in aliases]
            for names in ((same or told).right, (same or told).wrong)
        )
        (wrong if verdict == "wrong" else right).append(name)
        if same:
            told = draft.put(same, right=right, wrong=wrong)
        else:
            told = draft.put(draft.new(Feedback, wing, text=text, right=right, wrong=wrong))
    return Saved(told, not same, draft.notes)


def _traced_query(library: Library, id: str, number: int | None) -> str:
    """That of the traced search, or else of the latest that returned the hit."""
    if not library.wings:  # the trace holds queries about every wing
        trace = Trace(library)
        if number is not None:
            return trace.get(number).query
        for entry in trace.recent(100):
            if id in entry.hits:
                return entry.query
    raise UsageError("Give the query that this is about, or a search's number in `recall trace`.")
