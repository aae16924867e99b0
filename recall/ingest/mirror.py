"""Bringing the index in step with the files under the roots."""

import os
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from recall.errors import UnreadableError
from recall.ingest import readers
from recall.ingest.roots import Plan
from recall.ingest.walk import Listing, is_reachable, is_within, walk
from recall.records import DEFAULT_ROOM, Document, Source
from recall.reports import IngestReport, Progress, Remark
from recall.store import files, segments, sources
from recall.store.archive import Root
from recall.store.files import FileRecord
from recall.store.index import Index

BATCH = 4096  # files and drawers in a transaction
UNREACHABLE = "unreachable or empty, so what was indexed from it is kept"
# A file can be written twice within one tick of its clock, which on FAT is two seconds.
_SETTLED_NS = 2_000_000_000


@dataclass(frozen=True)
class Difference:
    """How the files at some paths of a root differ from what the index has of them."""

    root: Root
    changed: dict[str, int | None]  # with their stamps
    skipped: list[FileRecord]
    gone: list[str]
    unreadable: list[Remark]


@dataclass(frozen=True)
class Update:
    """A file's new record. `sources` is None where those in the index stay."""

    record: FileRecord
    sources: list[Source] | None


def differences(index: Index, plan: Plan) -> Iterator[Difference]:
    for root, paths in plan.targets().items():
        others = {it.path for it in plan.roots if it != root and is_within(it.path, root.path)}
        known = {file: stamp for path in paths for file, stamp in files.stamps(index, path).items()}
        if known and not is_reachable(root.base):
            yield Difference(root, {}, [], [], [Remark(root.path, UNREACHABLE)])
        else:
            yield _compare(root, walk(root.base, paths, others), known, others)


def mirror(index: Index, plan: Plan, report: IngestReport, progress: Progress) -> None:
    """Applies the differences, or in a dry run only counts them."""
    tally = _Tally(index, plan, report)
    for difference in differences(index, plan):
        tally.skipped.update((it.path, it.reason) for it in difference.unreadable)
        for batch in _batches(_updates(index, difference, progress)):
            for update in batch:
                tally.count(update)
            if not report.dry_run:
                _apply(index, batch)
        for path in difference.gone:
            tally.count(Update(FileRecord(path), []))
        if difference.gone and not report.dry_run:
            with index.write():
                sources.remove_files(index, difference.gone)
                files.remove(index, difference.gone)
            segments.tidy(index)
    report.skipped += sorted(Remark(*item) for item in tally.skipped.items())
    report.warnings += sorted(Remark(*item) for item in tally.warnings.items())


def _compare(
    root: Root, listing: Listing, known: dict[str, int | None], others: set[str]
) -> Difference:
    placement, settled = zlib.crc32(_placement(root)), time.time_ns() - _SETTLED_NS
    changed = {}
    for path, stat in listing.files.items():
        stamp = hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, placement))
        if known.get(path) != stamp:
            changed[path] = stamp if stat.st_mtime_ns < settled else None
    unreadable = [Remark(path, listing.skipped.pop(path)) for path in listing.unreadable]
    skipped = [
        FileRecord(path, stamp, skipped=reason)
        for path, reason in listing.skipped.items()
        if known.get(path) != (stamp := zlib.crc32(reason.encode()))
    ]
    unseen = known.keys() - listing.files.keys() - listing.skipped.keys()
    not_walked = [*others, *listing.unreadable]
    gone = [path for path in unseen if not any(is_within(path, it) for it in not_walked)]
    return Difference(root, changed, skipped, gone, unreadable)


def _placement(root: Root) -> bytes:
    """Part of each stamp and digest, so that a file is read again when it changes wing."""
    return f"{root.name}\0{root.wing}\0".encode()


def _updates(index: Index, difference: Difference, progress: Progress) -> Iterator[Update]:
    yield from (Update(record, []) for record in difference.skipped)
    for done, path in enumerate(sorted(difference.changed), 1):
        record = FileRecord(path, difference.changed[path])
        yield read_file(difference.root, record, files.record_of(index, path))
        progress("Reading", done, len(difference.changed))


def read_file(root: Root, record: FileRecord, before: FileRecord | None) -> Update:
    try:
        relative = record.path[len(root.base) :].lstrip(os.sep).replace(os.sep, "/")
        file = readers.File(Path(record.path), relative)
        record = replace(record, digest=sources.fingerprint(_placement(root) + file.data()))
        if before and before.digest == record.digest:
            return Update(replace(before, stamp=record.stamp), None)
        (document,) = (it for it in readers.read(file) if isinstance(it, Document))
        if not document.drawers:
            raise UnreadableError("empty")
    except OSError as error:  # perhaps only for now: keep what is indexed, and try again next time
        return Update(FileRecord(record.path, skipped=f"unreadable: {error.strerror}"), None)
    except UnreadableError as error:
        return Update(replace(record, skipped=str(error)), [])
    except Exception as error:  # a reader's fault on one file must not cost the others
        return Update(FileRecord(record.path, skipped=f"could not be read: {error!r}"), [])
    room = relative.partition("/")[0] if "/" in relative else DEFAULT_ROOM
    source = Source(f"{root.name}/{relative}", record.path, root.wing, room, document)
    return Update(replace(record, warning="; ".join(file.warnings) or None), [source])


def _batches(updates: Iterator[Update]) -> Iterator[list[Update]]:
    batch, size = [], 0
    for update in updates:
        batch.append(update)
        size += max(1, _drawer_count(update))
        if size >= BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _apply(index: Index, batch: list[Update]) -> None:
    analyzed = [sources.analyze(source) for update in batch for source in update.sources or ()]
    replaced = [update.record.path for update in batch if update.sources is not None]
    with index.write():
        if replaced:
            sources.remove_files(index, replaced, keeping=(it.source.key for it in analyzed))
            sources.replace(index, analyzed, mirrored=True)
        files.save(index, (update.record for update in batch))
    segments.tidy(index)


def _drawer_count(update: Update) -> int:
    return sum(len(source.document.drawers) for source in update.sources or ())


class _Tally:
    """Keeps a report's counts and remarks at what they will be once the updates are applied."""

    def __init__(self, index: Index, plan: Plan, report: IngestReport) -> None:
        self.index, self.report = index, report
        self.skipped: dict[str, str] = {}
        self.warnings: dict[str, str] = {}
        for path in plan.paths:
            file_count, drawer_count = files.totals(index, path)
            report.files += file_count
            report.drawers += drawer_count
            skipped, warnings = files.remarks(index, path)
            self.skipped.update((it.path, it.reason) for it in skipped)
            self.warnings.update((it.path, it.reason) for it in warnings)

    def count(self, update: Update) -> None:
        report, record = self.report, update.record
        for remarks, reason in ((self.skipped, record.skipped), (self.warnings, record.warning)):
            remarks.pop(record.path, None)
            if reason:
                remarks[record.path] = reason
        if update.sources is not None:
            before, after = files.drawer_count(self.index, record.path), _drawer_count(update)
            report.drawers += after - before
            report.files += bool(after) - bool(before)
            report.added += bool(after and not before)
            report.changed += bool(after and before)
            report.removed += bool(before and not after)
