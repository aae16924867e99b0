"""What a home holds, and whether it is whole."""

import os
from collections.abc import Collection

from recall.errors import DamagedError
from recall.ingest import roots, tally
from recall.ingest.indexer import Indexer
from recall.ingest.intake import Intake
from recall.ingest.mirror import mirror
from recall.ingest.walk import is_reachable
from recall.reports import Remark, RootSummary, Status, Verification, no_progress
from recall.search.filters import is_among
from recall.store import audit, catalog, entries, files, trace
from recall.store.protocol import View
from recall.store.snapshot import Snapshot


def status(indexer: Indexer) -> Status:
    databases, notes = indexer.databases, indexer.prepare_to_read()
    indexer.follow_memory()
    archive, index = databases.archive, databases.index
    archived = entries.headers(archive)
    with index.read():
        snapshot = Snapshot.current(index, None)
        skipped, warnings, redacted = tally.remarks(files.remarkable(index))
        return Status(
            home=str(databases.folder),
            model=snapshot.model.name if snapshot.model else None,
            files=files.count(index),
            sources=sum(wing.sources for wing in snapshot.wings),
            drawers=snapshot.live_count,
            embedded=snapshot.embedded_count,
            gone=sum(not os.path.exists(it.origin) for it in archived if it.agent),
            wings=snapshot.wings,
            roots=[
                RootSummary(
                    it.path,
                    it.wing or it.name,
                    files.count(index, it.path),
                    is_reachable(it.base, it.identity),
                )
                for it in archive.roots()
            ],
            skipped=skipped,
            warnings=warnings,
            redacted=sorted(
                {*redacted, *(Remark(it.origin, it.redacted) for it in archived if it.redacted)}
            ),
            notes=[
                *notes,
                *snapshot.shortcomings(),
                *indexer.models.advice(archive, index),
                *trace.failures(databases.folder),
            ],
        )


def status_of_wings(home: str, view: View, chosen: Collection[str], notes: list[str]) -> Status:
    """For a replica or a confined reader, who is told of no file and no other wing."""
    wings = [wing for wing in view.wings if is_among(wing.name, chosen)]
    sources, (drawers, embedded) = sum(it.sources for it in wings), view.counts(chosen)
    return Status(
        home=home,
        model=view.model.name if view.model else None,
        files=sources,
        sources=sources,
        drawers=drawers,
        embedded=embedded,
        gone=0,
        wings=wings,
        roots=[],
        skipped=[],
        warnings=[],
        redacted=[],
        notes=notes + view.shortcomings(chosen),
    )


def verify(indexer: Indexer) -> Verification:
    """Changes nothing. A file edited since it was indexed is no damage, so it gets a note."""
    try:
        intake = indexer.intake(dry_run=True)
        archive, index = intake.archive, intake.index
        with archive.read():
            if problems := archive.integrity_problems():
                raise archive.damaged(problems[0])
        with index.read():
            if problems := audit.problems(index) or _gaps(intake):
                return Verification(False, 0, problems, ["Run `recall rebuild` to mend the index."])
            snapshot = Snapshot.current(index, None)
            notes, behind = (
                snapshot.shortcomings(),
                entries.count_after(archive, index.get("revision")),
            )
        due = mirror(intake, roots.everything(archive.roots()), no_progress)
    except DamagedError as error:
        return Verification(False, 0, [str(error)], [])
    if behind := behind + due.added + due.changed + due.removed:
        notes.append(f"{behind} sources changed since they were indexed; run `recall sync`.")
    return Verification(True, snapshot.live_count, [], notes)


def _gaps(intake: Intake) -> list[str]:
    index, archive = intake.index, intake.archive
    if not index.get("complete"):
        return ["the index was missing or in an older format"]
    with archive.read():
        waiting = {key for _, key in entries.changed_after(archive, index.get("revision"), -1)}
        due = {it.key for it in entries.headers(archive) if intake.shows(it)}
    lost = due - waiting - {it.key for it in catalog.headers(index)}
    return [f"archived sources that are not in the index: {len(lost)}"] if lost else []
