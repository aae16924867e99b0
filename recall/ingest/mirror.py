"""Bringing the index in step with the files under the roots."""

import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from recall.ingest import archived
from recall.ingest.intake import BATCH, Intake
from recall.ingest.privacy import markings
from recall.ingest.reading import Update, read_file, stamp_of
from recall.ingest.roots import Plan, everything
from recall.ingest.tally import Tally
from recall.ingest.walk import Listing, identity_of, is_within, walk
from recall.reports import IngestReport, Progress, Remark
from recall.store import erasure, files, segments, sources
from recall.store.archive import Root
from recall.store.files import FileRecord

UNREACHABLE = (
    "unreachable or empty, so what was indexed from it is kept (`recall sources --remove` drops it)"
)
# A file can be written twice within one tick of its clock, which on FAT is two seconds.
_SETTLED_NS = 2_000_000_000


@dataclass(frozen=True)
class Difference:
    """How the files at some paths of a root differ from what the index has of them."""

    root: Root
    changed: list[FileRecord]
    unsettled: set[str]  # changed so lately that their stamps prove nothing
    skipped: list[FileRecord]
    gone: list[str]
    unreadable: list[Remark]
    has_private: bool = False


def mirror(intake: Intake, plan: Plan, progress: Progress) -> IngestReport:
    """Applies the differences, or in a dry run only counts them."""
    tally = Tally(intake.index, plan.paths, intake.dry_run)
    # Looking at every conversation's folder is for a full sync, or once a marker has been seen.
    check_folders = plan == everything(plan.roots)
    for difference in _differences(intake, plan):
        check_folders |= difference.has_private
        tally.unreadable += difference.unreadable
        updates = _updates(intake, difference, progress)
        while batch := _next_batch(intake, updates):
            for update in batch:
                tally.count(update)
            _apply(intake, batch)
        for record in files.records_of(intake.index, difference.gone).values():
            tally.count_gone(record)
        if difference.gone and not intake.dry_run:
            with intake.index.write():
                remove(intake, difference.gone)
                if difference.has_private:  # they may have moved there
                    erasure.make_due(intake.index)
            segments.tidy(intake.index)
    if not intake.dry_run:
        archived.catch_up(intake)
        if check_folders:
            archived.withdraw_private(intake)
        if erasure.is_due(intake.index):
            erasure.erase_remains(intake.index)
    return tally.report()


def remove(intake: Intake, paths: list[str]) -> None:
    """Their conversations stay, being the archive's."""
    with intake.index.write():
        sources.remove_files(intake.index, paths)
        files.remove(intake.index, paths)


def _differences(intake: Intake, plan: Plan) -> Iterator[Difference]:
    for root, paths in plan.targets().items():
        if not plan.reaches(root):
            yield Difference(root, [], set(), [], [], [Remark(root.path, UNREACHABLE)])
            continue
        if not intake.dry_run and (seen := identity_of(root.base)) and seen != root.identity:
            intake.archive.identify_folder(root.base, seen)
        config = intake.config
        rules = zlib.crc32(ascii((root.name, root.wing, config.rooms, config.privacy)).encode())
        others = {it.path for it in plan.roots if it != root and is_within(it.path, root.path)}
        known = {
            file: stamp
            for it in paths
            for file, stamp in files.stamps(intake.index, it, rules).items()
        }
        yield _compare(root, rules, walk(root.base, paths, others), known, others)


def _compare(
    root: Root, rules: int, listing: Listing, known: dict[str, int | None], others: set[str]
) -> Difference:
    changed = [
        FileRecord(path, rules, stamp)
        for path, stat in listing.files.items()
        if known.get(path) != (stamp := stamp_of(stat))
    ]
    settled = time.time_ns() - _SETTLED_NS
    unsettled = {it.path for it in changed if listing.files[it.path].st_mtime_ns >= settled}
    unreadable = [Remark(path, listing.skipped.pop(path)) for path in listing.unreadable]
    skipped = [
        FileRecord(path, rules, stamp, skipped=reason)
        for path, reason in listing.skipped.items()
        if known.get(path) != (stamp := zlib.crc32(reason.encode()))
    ]
    unseen = known.keys() - listing.files.keys() - listing.skipped.keys()
    not_walked = [*others, *listing.unreadable]
    gone = [path for path in unseen if not any(is_within(path, it) for it in not_walked)]
    return Difference(
        root,
        sorted(changed),
        unsettled,
        skipped,
        gone,
        unreadable,
        markings.REASON in listing.skipped.values(),
    )


def _updates(intake: Intake, difference: Difference, progress: Progress) -> Iterator[Update]:
    paths = (record.path for record in (*difference.skipped, *difference.changed))
    before = files.records_of(intake.index, paths)
    for record in difference.skipped:
        yield Update(record, before.get(record.path), conceals=record.skipped == markings.REASON)
    for done, record in enumerate(difference.changed, 1):
        update = read_file(intake, difference.root, record, before.get(record.path))
        # A log only grows, so its size tells. Any other file is compared by digest next time.
        if (
            record.path in difference.unsettled
            and update.record.digest
            and not update.record.offset
        ):
            update.record = update.record._replace(stamp=None)
        yield update
        progress("Reading", done, len(difference.changed))


def _next_batch(intake: Intake, updates: Iterator[Update]) -> list[Update]:
    """Its conversations are on disk before the index can record their files as read."""
    batch, size = [], 0
    with intake.archive.in_bulk():
        while size < BATCH and (update := next(updates, None)):
            batch.append(update)
            size += max(1, sum(len(source.document.drawers) for source in update.sources or ()))
    return batch


def _apply(intake: Intake, batch: list[Update]) -> None:
    replaced = [update.record.path for update in batch if update.sources is not None]
    archived.drop_copies(intake, replaced)

    def write(analyzed: list[sources.Analyzed]) -> None:
        if replaced:
            sources.remove_files(intake.index, replaced, keeping=(it.source.key for it in analyzed))
            sources.write(intake.index, analyzed)
        files.save(intake.index, (update.record for update in batch))
        if any(update.conceals for update in batch):
            erasure.make_due(intake.index)

    intake.commit([source for update in batch for source in update.sources or ()], write)
