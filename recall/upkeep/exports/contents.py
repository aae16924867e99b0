"""What leaves in an export: all that the wings hold, but nothing hidden, private or secret."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from recall.ingest import remembered
from recall.ingest.intake import Intake, without_forgotten
from recall.store import catalog, entries, files, journal, record_files, record_table
from recall.store.entries import Entry
from recall.store.journal import Change
from recall.store.sources import RECORD_MARK
from recall.upkeep import disclosure


@dataclass(frozen=True)
class RecordFile:
    path: str  # within `memory/`
    text: str


Item = Entry | RecordFile | Change


def items(intake: Intake, is_chosen: Callable[[str], bool]) -> Iterator[Item]:
    """One at a time, in an order that owes nothing to the home."""
    with intake.archive.read(), intake.index.read():
        yield from _sources(intake, is_chosen)
        yield from _memory(intake, is_chosen)


def _sources(intake: Intake, is_chosen: Callable[[str], bool]) -> Iterator[Entry]:
    for header in catalog.headers(intake.index):
        if header.key.startswith(RECORD_MARK) or not is_chosen(header.wing):
            continue
        if header.revision and (found := entries.load(intake.archive, header.key)):
            entry = found[1]
            hashes = intake.hidden.of(entry.key, entry.origin, entry.wing)
            if intake.shows(entry):
                yield without_forgotten(entry, hashes) if hashes else entry
        elif source := catalog.load_source(intake.index, header.key):
            yield Entry(source.key, source.origin, source.wing, source.room, copy=source.document)


def _memory(intake: Intake, is_chosen: Callable[[str], bool]) -> Iterator[RecordFile | Change]:
    folder, rows = remembered.folder_of(intake.archive), sorted(record_table.rows(intake.index))
    redacted = {it.path for it in files.remarkable(intake.index, str(folder))}
    for row in rows:
        if row.record and is_chosen(row.wing):
            if row.path in redacted:
                yield RecordFile(row.relative, record_files.render(row.record))
            elif text := journal.text_of(Path(row.path)):
                yield RecordFile(row.relative, text)
    yield from disclosure.changes(intake, is_chosen)
