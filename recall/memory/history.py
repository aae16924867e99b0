"""Reading the journal, and undoing what is in it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from recall.errors import NotFoundError, RecallError
from recall.ingest import remembered
from recall.ingest.privacy.forgotten import WHOLE
from recall.library import Library
from recall.memory.writing import changing
from recall.store import journal, record_table
from recall.store.journal import Change
from recall.store.sources import RECORD_MARK


def log(library: Library, record: str | None, limit: int) -> list[Change]:
    """The latest changes, newest first."""
    wanted = record and record.strip().lower()
    with library.lock:
        found = (
            change
            for change in _visible(library)
            if not wanted or any(edit.record == wanted for edit in change.edits)
        )
        return list(reversed(deque(found, limit)))


def is_record(library: Library, id: str) -> bool:
    with library.lock:
        library.indexer.prepare_to_read()
        rows = record_table.with_id(library.indexer.databases.index, id.strip().lower())
    return any(row.record and library.sees(row.wing) for row in rows)


def undo(library: Library, id: str | None, why: str | None) -> Change:
    """Reverts a change, by default the author's latest that stands. Returns what was undone."""
    with changing(library, "undo", why) as draft:
        change = _chosen(list(_visible(library)), id and id.strip().lower(), library.author)
        for edit in change.edits:
            if journal.text_of(draft.folder / edit.path) != edit.after:
                raise RecallError(
                    f"{draft.folder / edit.path} has been edited since, so nothing was undone;"
                    f" `recall log {edit.record}` shows its changes."
                )
        draft.edits = [replace(it, before=it.after, after=it.before) for it in change.edits]
        draft.summary, draft.undoes = f"{change.action}: {change.summary}", change.id
    return change


def _chosen(changes: list[Change], id: str | None, author: str) -> Change:
    """A record's id stands for its latest change."""
    undone: set[str | None] = set()
    for change in reversed(changes):
        if change.id == id:
            return change
        if change.id in undone:
            continue
        undone.add(change.undoes)
        is_meant = change.edits[0].record == id if id else change.author == author
        if is_meant and not change.undoes and change.action != "handoff deliver":
            return change
    raise NotFoundError(f"There is no change {f'{id} ' if id else ''}to undo; see `recall log`.")


def _visible(library: Library) -> Iterator[Change]:
    intake = library.indexer.intake()
    folder = remembered.folder_of(intake.archive)
    for change in journal.changes(folder):
        if all(
            library.sees(it.wing)
            and WHOLE
            not in intake.hidden.of(RECORD_MARK + it.record, str(folder / it.path), it.wing)
            for it in change.edits
        ):
            yield change
