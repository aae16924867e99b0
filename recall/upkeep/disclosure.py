"""Which lines of the journal may be shown or exported. That goes by the records as they are now."""

from collections.abc import Callable, Iterator

from recall.ingest import remembered
from recall.ingest.intake import Intake
from recall.store import files, journal, record_files, record_table
from recall.store.journal import Change

HIDE = "hide"  # an action that is journalled without any text


def changes(intake: Intake, is_seen: Callable[[str], bool]) -> Iterator[Change]:
    """Oldest first. A record that has been made private or moved takes its past along."""
    folder = remembered.folder_of(intake.archive)
    guarded = {it.path for it in files.remarkable(intake.index, str(folder))}
    rows = record_table.rows(intake.index)
    withheld = [row for row in rows if row.path in guarded or not is_seen(row.wing)]
    ids = {row.id for row in withheld}
    # A file that was renamed has another id, but was still made at the same instant.
    births = {record_files.birth(journal.text_of(folder / row.relative)) for row in withheld}
    births.discard(None)

    def is_withheld(change: Change) -> bool:
        return remembered.is_marked(intake.hidden, folder, change) or any(
            it.record in ids or record_files.birth(it.after or it.before) in births
            for it in change.edits
        )

    for change in journal.changes(folder):
        is_shown = change.action == HIDE or not is_withheld(change)
        if is_shown and all(is_seen(it.wing) for it in change.edits):
            yield change
