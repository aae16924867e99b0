"""The index's catching up with `memory/`, which people may edit by hand."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recall import home
from recall.ingest.intake import BATCH, Intake
from recall.ingest.privacy.forgotten import WHOLE, Forgotten, subject
from recall.ingest.reading import stamp_of
from recall.records import FOLDERS, Lesson
from recall.store import catalog, files, journal, marks, record_table, sources
from recall.store.archive import Archive
from recall.store.index import Index
from recall.store.sources import RECORD_MARK, fingerprint


def folder_of(archive: Archive) -> Path:
    return archive.path.with_name(home.MEMORY)


def is_forgotten(known: Forgotten, id: str, path: Path | str, wing: str) -> bool:
    return WHOLE in known.of(RECORD_MARK + id, str(path), wing)


def is_marked(known: Forgotten, folder: Path, change: journal.Change) -> bool:
    """Whether the change touches a record that is forgotten."""
    return any(is_forgotten(known, it.record, folder / it.path, it.wing) for it in change.edits)


@contextmanager
def locked(archive: Archive) -> Iterator[Path]:
    """`memory/`, with no change half made and none to come. The archive's write lock guards it."""
    with archive.write():
        journal.settle(folder := folder_of(archive))
        yield folder


def stirred(archive: Archive, index: Index) -> list[str]:
    """The folders in which a file has come or gone unindexed. Cheap enough for every search."""
    top = str(folder_of(archive))
    with index.read():
        if not os.path.exists(top) and not index.get(home.MEMORY):
            return []
        return [name for name in FOLDERS if index.get(name) != _folder_stamp(top, name)]


def catch_up(intake: Intake, names: Iterable[str] = FOLDERS) -> list[str]:
    """Compares every file of the folders with the index. Returns the paths that differed."""
    archive, index, differing = intake.archive, intake.index, []
    changed = stirred(archive, index)
    for name in names:
        if name in changed or _differing(index, folder_of(archive), name):
            with locked(archive) as top, noting(intake, [name]):
                read(intake, paths := _differing(index, top, name))
            differing += paths
    return differing


def stale(index: Index, rows: Iterable[record_table.Row]) -> list[str]:
    """The paths of those whose files have changed since they were indexed."""
    seen = files.records_of(index, (row.path for row in rows))
    return [
        path
        for path, it in seen.items()
        if not os.path.exists(path) or stamp_of(os.stat(path)) != it.stamp
    ]


@contextmanager
def noting(intake: Intake, names: Iterable[str]) -> Iterator[None]:
    """Around work that leaves the folders indexed as they were when it began."""
    top = str(folder_of(intake.archive))
    stamps = {name: _folder_stamp(top, name) for name in names}
    yield
    with intake.index.write():
        intake.index.set(home.MEMORY, True)
        for name, stamp in stamps.items():
            intake.index.set(name, stamp)


def read(intake: Intake, paths: list[str]) -> None:
    """Indexes the files as they are now, by keyword. Some may be gone."""
    for start in range(0, len(paths), BATCH):
        _read_batch(intake, paths[start : start + BATCH])


def hide_candidates(intake: Intake, keys: list[str]) -> None:
    """Those drawn from some sources, whose words they repeat. `forget --lift` undoes it."""
    with intake.index.read():
        cited = set(catalog.drawer_ids(intake.index, keys))
        rows = [
            row
            for row in record_table.rows(intake.index)
            if isinstance(row.record, Lesson)
            and row.record.status != "active"
            and cited.intersection(row.record.evidence)
        ]
    for row in rows:
        target, key = subject("drawer", row.id), subject("key", RECORD_MARK + row.id)
        marks.add(intake.archive, [marks.Mark(target, key, WHOLE, soft=True)])
    read(Intake(intake.archive, intake.index, intake.config), [row.path for row in rows])


def _read_batch(intake: Intake, paths: list[str]) -> None:
    from recall.ingest.record_reading import read_record

    index, top = intake.index, folder_of(intake.archive)
    readings = list(filter(None, (read_record(intake, top, path) for path in paths)))

    def write(analyzed: list[sources.Analyzed]) -> None:
        sources.remove_files(index, paths, keeping=(it.source.key for it in analyzed))
        files.remove(index, paths)
        record_table.remove(index, paths)
        sources.write(index, analyzed)
        files.save(index, (it.file for it in readings))
        record_table.save(index, (it.row for it in readings))

    intake.commit([it.source for it in readings if it.source], write)


def _differing(index: Index, top: Path, name: str) -> list[str]:
    present = {}
    with suppress(FileNotFoundError), os.scandir(top / name) as entries:
        for entry in entries:
            if entry.name.lower().endswith(".md") and entry.name.isprintable() and entry.is_file():
                with suppress(FileNotFoundError):
                    present[entry.path] = stamp_of(entry.stat())
    known = files.stamps(index, str(top / name), 0)
    gone = [path for path in record_table.paths(index, name) if path not in present]
    return gone + [path for path, stamp in present.items() if known.get(path) != stamp]


def _folder_stamp(top: str, name: str) -> int | None:
    """The path counts, since the home may have been moved."""
    try:
        return stamp_of(os.stat(f"{top}/{name}")) ^ fingerprint(top.encode())
    except FileNotFoundError:
        return None
