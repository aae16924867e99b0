"""What a home holds, and whether it is whole."""

from recall.errors import DamagedError
from recall.ingest import roots
from recall.ingest.mirror import differences, read_file
from recall.ingest.walk import is_reachable
from recall.reports import RootSummary, Status, Verification
from recall.store import audit, catalog, files
from recall.store.databases import Databases
from recall.store.files import FileRecord
from recall.store.snapshot import Snapshot


def status(databases: Databases, notes: list[str]) -> Status:
    index = databases.index
    with index.read():
        snapshot = Snapshot.current(index, None)
        skipped, warnings = files.remarks(index)
        return Status(
            home=str(databases.folder),
            model=snapshot.model,
            files=files.totals(index)[0],
            sources=sum(wing.sources for wing in snapshot.wings),
            drawers=snapshot.live_count,
            embedded=snapshot.embedded_count,
            wings=snapshot.wings,
            roots=[
                RootSummary(it.path, it.wing, is_reachable(it.base))
                for it in databases.archive.roots()
            ],
            skipped=skipped,
            warnings=warnings,
            notes=notes + snapshot.shortcomings(),
        )


def verify(databases: Databases) -> Verification:
    """Changes nothing. A file edited since it was indexed is no damage, so it gets a note."""
    try:
        archive, index = databases.archive, databases.index
        with archive.read():
            if problems := archive.integrity_problems():
                raise archive.damaged(problems[0])
        with index.read():
            problems = audit.problems(index)
            if not index.get("complete"):
                problems.append("the index was missing or in an older format")
            revision = index.get("revision")
            if lost := archive.keys_until(revision) - catalog.archived_keys(index):
                problems.append(f"archived sources that are not in the index: {len(lost)}")
            if problems:
                return Verification(False, 0, problems, ["Run `recall rebuild` to mend the index."])
            snapshot = Snapshot.current(index, None)
            notes = snapshot.shortcomings()
        if behind := _count_changed_files(databases) + archive.count_after(revision):
            notes.append(f"{behind} sources changed since they were indexed; run `recall sync`.")
    except DamagedError as error:
        return Verification(False, 0, [str(error)], [])
    return Verification(True, snapshot.live_count, [], notes)


def _count_changed_files(databases: Databases) -> int:
    index, count = databases.index, 0
    for difference in differences(index, roots.everything(databases.archive.roots())):
        count += sum(bool(files.drawer_count(index, path)) for path in difference.gone)
        for path in difference.changed:
            update = read_file(difference.root, FileRecord(path), files.record_of(index, path))
            count += update.sources is not None
    return count
