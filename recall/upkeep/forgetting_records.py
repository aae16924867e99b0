"""What `forget` does in `memory/`: a record goes with its history, and with what was made of it."""

from collections.abc import Collection, Iterator
from pathlib import Path

from recall.ingest import remembered
from recall.ingest.intake import Intake
from recall.records import Fact, Feedback, Lesson, Note, Record
from recall.store import journal, record_files, record_table
from recall.store.catalog import Header
from recall.store.sources import RECORD_MARK


def headers(intake: Intake) -> dict[str, Header]:
    """Of every record, even one that is broken, or undone and so only in the journal."""
    folder = remembered.folder_of(intake.archive)
    edits = (edit for change in journal.changes(folder) for edit in change.edits)
    places = {it.record: (str(folder / it.path), it.wing) for it in edits}
    for row in record_table.rows(intake.index):  # only the journal knows a broken one's wing
        places[row.id] = row.path, row.wing or places.get(row.id, ("", ""))[1]
    return {RECORD_MARK + id: Header(RECORD_MARK + id, *it, 1, 1) for id, it in places.items()}


def following(intake: Intake, keys: Collection[str], cited: Collection[str]) -> Iterator[str]:
    """The keys of the notes that those replaced, and of the records that only repeat `cited`."""
    rows = record_table.rows(intake.index)
    records = {row.id: row.record for row in rows}
    gone = {key.removeprefix(RECORD_MARK) for key in keys}
    former = _former_ids(intake, [row for row in rows if row.id in gone]) - records.keys()
    gone |= former
    yield from (RECORD_MARK + id for id in sorted(former))
    for id, record in records.items():
        successor, seen = record, set[str]()
        while (
            isinstance(successor, Note) and (later := successor.replaced_by) and later not in seen
        ):
            seen.add(later)
            successor = records.get(later)
        is_derived = isinstance(record, Feedback) or (
            isinstance(record, Lesson) and record.status == "candidate"
        )
        if seen & gone or (is_derived and _cites(record, cited)):
            yield RECORD_MARK + id


def citing(intake: Intake, cited: Collection[str]) -> list[str]:
    return [row.path for row in record_table.rows(intake.index) if _cites(row.record, cited)]


def clear(intake: Intake) -> None:
    """Deletes the files and journal lines of what is erased, and unindexes what is hidden."""
    with remembered.locked(intake.archive) as folder:
        remembered.catch_up(intake)
        rows = record_table.rows(intake.index)
        marked = [it for it in rows if intake.hidden.of(RECORD_MARK + it.id, it.path, it.wing)]
        for row in marked:
            if remembered.is_forgotten(intake.erased, row.id, row.path, row.wing):
                Path(row.path).unlink(missing_ok=True)
        journal.purge(folder, lambda change: remembered.is_marked(intake.erased, folder, change))
        remembered.read(intake, [row.path for row in marked])


def _former_ids(intake: Intake, rows: list[record_table.Row]) -> set[str]:
    """Those that the records had before their files were renamed."""
    births = {record_files.birth(journal.text_of(Path(row.path))) for row in rows} - {None}
    changes = journal.changes(remembered.folder_of(intake.archive)) if births else ()
    edits = (edit for change in changes for edit in change.edits)
    return {it.record for it in edits if record_files.birth(it.after or it.before) in births}


def _cites(record: Record | None, cited: Collection[str]) -> bool:
    if isinstance(record, Feedback):
        return any(it in cited for it in record.right + record.wrong)
    return isinstance(record, Fact | Lesson) and any(it in cited for it in record.evidence)
