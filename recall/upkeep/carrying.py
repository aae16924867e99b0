"""Taking in what a backup or an export brings. Whatever the home has, or forgot, stays so."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from recall.disk import decoded
from recall.errors import UsageError
from recall.ingest import remembered
from recall.ingest.intake import Intake
from recall.ingest.privacy.forgotten import WHOLE
from recall.records import FOLDERS
from recall.store import entries, journal, record_files
from recall.store.entries import Entry
from recall.store.journal import Change
from recall.store.sources import RECORD_MARK


def record_paths(folder: Path) -> Iterator[str]:
    for name in FOLDERS:
        paths = (f"{name}/{file.name}" for file in (folder / name).glob("*") if file.is_file())
        yield from sorted(filter(journal.is_record_path, paths))


def adopt_entry(intake: Intake, entry: Entry) -> bool:
    """Whether it was new. A conversation that is not may still have turns to add."""
    if not entries.has(intake.archive, entry.key):
        return intake.keep(entry, entries.put)
    if entry.agent:
        intake.keep(entry, partial(entries.merge, updating=False))
    return False


def adopt_records(
    intake: Intake, files: Iterable[tuple[str, bytes]], changes: Iterable[Change]
) -> int:
    """Adds those that the home lacks and has not erased, and returns how many files that was."""
    added = 0
    with remembered.locked(intake.archive) as folder:
        for path, data in files:
            is_erased = WHOLE in intake.erased.of(*identity(folder, path, data))
            if not (is_erased or (folder / path).exists()):
                journal.put(folder, path, data)
                added += 1
        known = {change.id for change in journal.changes(folder)}
        new = [
            change
            for change in changes
            if change.id not in known and not remembered.is_marked(intake.erased, folder, change)
        ]
        if new:
            journal.append(folder, new)
    return added


def identity(folder: Path, path: str, data: bytes) -> tuple[str, str, str]:
    """The key, origin and wing by which a record's file would be known as forgotten."""
    wing = ""
    with suppress(UsageError):
        wing = record_files.parse(path, decoded(data)).wing
    return RECORD_MARK + record_files.id_of(path), str(folder / path), wing
