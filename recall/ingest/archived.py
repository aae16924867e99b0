"""The index's catching up with the archive."""

from dataclasses import replace

from recall.ingest import readers, remembered
from recall.ingest.additions import MAX_NAME
from recall.ingest.chunking import cut_turns
from recall.ingest.intake import BATCH, Intake
from recall.store import catalog, entries, erasure, sources
from recall.store.entries import Entry
from recall.types import Document, Source


def catch_up(intake: Intake) -> None:
    """Indexes what the archive has gained. A conversation that grew costs only its new turns."""
    while _index_next(intake):
        pass


def withdraw_private(intake: Intake) -> None:
    """Takes conversations of private folders out of the index.

    The archive keeps them, as it may hold the only copy.
    """
    private = [it.key for it in entries.headers(intake.archive) if intake.is_private(it)]
    with intake.index.read():
        indexed = [key for key in private if catalog.revision_of(intake.index, key)]
    if indexed:
        remembered.hide_candidates(intake, indexed)
        with intake.index.write():
            sources.remove(intake.index, indexed)
            erasure.make_due(intake.index)


def drop_copies(intake: Intake, paths: list[str]) -> None:
    """An imported copy gives way once its file is followed, lest it outlive an edit."""
    if not intake.dry_run and (keys := entries.copies_of(intake.archive, paths)):
        sources.remove(intake.index, keys)
        entries.remove(intake.archive, keys)


def source_of(entry: Entry, revision: int) -> Source:
    if entry.copy:
        document = entry.copy
    elif entry.text is None:
        first_time = next((turn.time.isoformat() for turn in entry.turns if turn.time), None)
        document = Document(
            "", cut_turns(entry.turns, entry.first_turn), "conversation", first_time
        )
    else:
        document = readers.parse_markdown(entry.text)
    document = replace(
        document,
        title=entry.title[:MAX_NAME] or document.title,
        date=entry.date or document.date,
        tags=[*entry.tags, *document.tags],
        agent=entry.agent,
    )
    return Source(
        entry.key, entry.origin, entry.wing, entry.room, document, revision, entry.first_turn > 0
    )


def _index_next(intake: Intake) -> bool:
    index, batch, size = intake.index, [], 0
    with index.read():
        start = end = index.get("revision")
        for end, key in entries.changed_after(intake.archive, start, BATCH):  # noqa: B007
            indexed = catalog.revision_of(index, key)
            found = entries.load(intake.archive, key, after=indexed)
            if found and found[0] > indexed and not intake.is_private(found[1]):
                batch.append(source_of(found[1], found[0]))
                size += len(batch[-1].document.drawers)
            if size >= BATCH:
                break

    def write(analyzed: list[sources.Analyzed]) -> None:
        if index.get("revision") == start:  # or else another process was quicker
            sources.write(index, analyzed)
            index.set("revision", end)

    if end != start:
        intake.commit(batch, write)
    return bool(end != start)
