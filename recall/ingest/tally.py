"""Counting what an ingest does, or in a dry run would do."""

from collections.abc import Sequence

from recall.ingest.reading import Update
from recall.reports import IngestReport, Remark
from recall.store import files
from recall.store.files import FileRecord
from recall.store.index import Index


class Tally:
    """Count each update before it is applied."""

    def __init__(self, index: Index, paths: Sequence[str], dry_run: bool) -> None:
        self._index, self._paths = index, paths
        self._report = IngestReport(dry_run=dry_run)
        self._remarkable = {it.path: it for path in paths for it in files.remarkable(index, path)}
        self._pending_drawers = 0
        self.unreadable: list[Remark] = []

    def count(self, update: Update) -> None:
        report, record, before = self._report, update.record, update.before
        self._remarkable[record.path] = record
        if update.sources is None:
            return
        was, now = bool(before and not before.skipped), not record.skipped
        report.added += now and not was
        report.changed += now and was
        report.removed += was and not now
        if report.dry_run:
            self._pending_drawers += sum(len(it.document.drawers) for it in update.sources)
            self._pending_drawers += update.archived_drawers
            if was and not (before and before.offset):
                self._pending_drawers -= files.drawer_count(self._index, record.path)

    def count_gone(self, before: FileRecord) -> None:
        self.count(Update(before._replace(skipped="gone"), before))
        del self._remarkable[before.path]

    def report(self) -> IngestReport:
        report, index = self._report, self._index
        report.files = sum(files.count(index, path) for path in self._paths)
        report.drawers = sum(files.drawer_count(index, path) for path in self._paths)
        if report.dry_run:
            report.files += report.added - report.removed
            report.drawers += self._pending_drawers
        report.skipped, report.warnings, report.redacted = remarks(list(self._remarkable.values()))
        report.skipped += self.unreadable
        return report


def remarks(records: Sequence[FileRecord]) -> tuple[list[Remark], list[Remark], list[Remark]]:
    """What was skipped, warned about and redacted."""
    return (
        sorted(Remark(it.path, it.skipped) for it in records if it.skipped),
        sorted(Remark(it.path, it.warning) for it in records if it.warning),
        sorted(Remark(it.path, it.redacted) for it in records if it.redacted),
    )
