"""Saving what only the index still holds, once the archive has gone back to an older state."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from recall.errors import DamagedError
from recall.ingest import archived
from recall.ingest.additions import is_added
from recall.ingest.intake import Intake
from recall.store import audit, catalog, entries, files
from recall.store.entries import Entry
from recall.store.index import Index
from recall.types import Drawer, Source, Turn


def salvage(old: Index, intake: Intake) -> list[str]:
    """Call it when every file has been read. Returns notes for the caller."""
    saved = 0
    with suppress(DamagedError), old.read():
        orphans = _orphans(old, intake)
        if orphans and not audit.problems(old):
            for source in filter(None, (catalog.load_source(old, key) for key in orphans)):
                saved += intake.keep(_entry_of(source), entries.put)
    if not saved:
        return []
    archived.catch_up(intake)
    return [f"{saved} sources that the archive lacked were recovered from the index."]


def _orphans(old: Index, intake: Intake) -> list[str]:
    indexed = [it for it in catalog.headers(old) if it.revision]
    held = {it.key for it in entries.headers(intake.archive)}
    lacking = [it for it in indexed if it.key not in held]
    followed = files.records_of(intake.index, (it.origin for it in lacking))
    # An imported copy has given way to its file. A conversation outlasts its place in one.
    return [it.key for it in lacking if it.key.startswith(":") or it.origin not in followed]


def _entry_of(source: Source) -> Entry:
    """The words are all there; the white space at the cuts and the turns' ids are not."""
    document = source.document
    entry = Entry(source.key, source.origin, source.wing, source.room)
    if document.kind == "conversation":
        by_turn = groupby(document.drawers, lambda it: it.turn)
        entry = replace(entry, turns=[_turn_of(list(drawers)) for _, drawers in by_turn])
    elif is_added(source.key):
        entry = replace(entry, text=_joined(list(document.drawers)))
    else:
        return replace(entry, copy=document)
    return replace(
        entry, title=document.title, date=document.date, agent=document.agent, tags=document.tags
    )


def _turn_of(drawers: list[Drawer]) -> Turn:
    first = drawers[0]
    time = datetime.fromisoformat(first.date) if first.date else None
    return Turn(first.speaker or "", _joined(drawers), time, tool=bool(first.aside))


def _joined(drawers: list[Drawer]) -> str:
    return "\n\n".join(drawer.text for drawer in drawers)
