"""Saving what only the index still holds, once the archive has gone back to an older state."""

from contextlib import suppress
from datetime import datetime
from itertools import groupby

from recall.errors import DamagedError
from recall.ingest import archived
from recall.ingest.intake import Intake
from recall.records import Drawer, Source, Turn
from recall.store import audit, catalog, entries
from recall.store.entries import Entry
from recall.store.index import Index


def salvage(old: Index, intake: Intake) -> list[str]:
    """Call it when every file has been read. Returns notes for the caller."""
    saved = 0
    with suppress(DamagedError), old.read():
        indexed = {it.key for it in catalog.headers(old) if it.revision}
        orphans = indexed - {it.key for it in entries.headers(intake.archive)}
        if orphans and not audit.problems(old):
            for source in filter(None, (catalog.load_source(old, key) for key in sorted(orphans))):
                saved += intake.keep(_entry_of(source), entries.put)
    if not saved:
        return []
    archived.catch_up(intake)
    return [f"{saved} sources that the archive lacked were recovered from the index."]


def _entry_of(source: Source) -> Entry:
    """The words are all there; the white space at the cuts and the turns' ids are not."""
    document = source.document
    spoken = document.kind == "conversation"
    return Entry(
        *(source.key, source.origin, source.wing, source.room),
        *(document.title, document.date),
        agent=document.agent,
        tags=document.tags,
        text=None if spoken else _joined(list(document.drawers)),
        turns=[
            _turn_of(list(drawers))
            for _, drawers in groupby(document.drawers if spoken else (), lambda it: it.turn)
        ],
    )


def _turn_of(drawers: list[Drawer]) -> Turn:
    first = drawers[0]
    time = datetime.fromisoformat(first.date) if first.date else None
    return Turn(first.speaker or "", _joined(drawers), time, tool=bool(first.aside))


def _joined(drawers: list[Drawer]) -> str:
    return "\n\n".join(drawer.text for drawer in drawers)
