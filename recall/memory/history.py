"""Reading the journal, and undoing what is in it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from recall.errors import NotFoundError, RecallError, UsageError
from recall.ingest import remembered
from recall.library import Library
from recall.memory.writing import Draft, changing
from recall.records import USER
from recall.reports import Forgetting
from recall.store import journal, record_table
from recall.store.journal import Change, Edit
from recall.upkeep import disclosure, forgetting
from recall.upkeep.disclosure import HIDE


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


def hide(library: Library, id: str) -> Forgetting:
    """It is journalled without its text, so that the user can see who hid what."""
    id = id.strip().lower()
    with library.reading() as index:
        rows = [it for it in record_table.with_id(index, id) if it.record and library.sees(it.wing)]
    if not rows:
        raise NotFoundError(f"There is no record {id}; only the user can forget anything else.")
    with changing(library, HIDE) as draft:
        draft.edits = [Edit(id, rows[0].wing, rows[0].relative, None, None)]
        draft.summary = f"`recall forget {id} --lift` brings it back"
    with library.lock:
        target = forgetting.Target("drawer", id)
        report = forgetting.forget(
            library.indexer, target, whole_source=True, soft=True, dry_run=False
        )
    return replace(report, remains=[f"its file, until the user runs `recall forget {id}`"])


def undo(library: Library, id: str | None, why: str | None) -> Change:
    """Reverts a change, by default the author's latest that stands. Returns what was undone."""
    with changing(library, "undo", why) as draft:
        change = _chosen(_undoable(draft), id and id.strip().lower(), library.author)
        if change.action == HIDE:
            raise UsageError(f"That change hid a record; {change.summary}.")
        if change.author == USER != library.author:
            raise UsageError(f"Only the user can undo the change {change.id}, which is theirs.")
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
    raise NotFoundError(f"`recall log` has no change to undo for {id or author}.")


def _undoable(draft: Draft) -> list[Change]:
    """Those of a file that has been broken or made private too, so as to say why not."""
    return [
        change
        for change in journal.changes(draft.folder)
        if all(draft.library.sees(edit.wing) for edit in change.edits)
        and (
            change.action == HIDE
            or not remembered.is_marked(draft.intake.hidden, draft.folder, change)
        )
    ]


def _visible(library: Library) -> Iterator[Change]:
    library.indexer.follow_memory()
    return disclosure.changes(library.indexer.intake(), library.sees)
