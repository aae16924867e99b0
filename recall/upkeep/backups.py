"""Backups: a zip file of all that cannot be made again."""

import platform
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from recall import config, home
from recall.disk import replacing
from recall.errors import DamagedError, RecallError, UnwritableError, UsageError
from recall.ingest import remembered
from recall.ingest.indexer import Indexer
from recall.ingest.intake import Intake
from recall.ingest.placement import Wings
from recall.ingest.privacy.forgotten import Forgotten
from recall.ingest.rebuilding import rebuild
from recall.reports import Transfer
from recall.store import entries, erasure, journal, marks
from recall.store.archive import Archive, Root
from recall.store.databases import Databases
from recall.upkeep import carrying


def backup(databases: Databases, file: Path) -> Transfer:
    """A consistent copy, whatever other processes are writing. It replaces only another backup."""
    if not (databases.exist or (databases.folder / home.MEMORY).exists()):
        raise RecallError(f"There is nothing to back up in {databases.folder}.")
    if file.exists() and not _is_backup(file):
        raise UsageError(f"{file} exists and is not a backup; choose another name.")
    if not file.parent.is_dir():
        raise UsageError(f"The folder {file.parent} does not exist.")
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".recall-") as scratch:
        with suppress(UnwritableError):
            databases.archive.identity()  # now, so that the backup has the one of later pushes
        with closing(Archive(Path(scratch, home.ARCHIVE))) as copy:
            copy.overwrite_with(databases.archive)
            with copy.write():
                copy.set("place", _place(databases.archive))
            erasure.empty_log(copy)
            report = Transfer(
                str(file), len(entries.headers(_sound(copy))), len(copy.roots()), True
            )
        with (
            replacing(file) as stream,
            zipfile.ZipFile(
                stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as bundle,
        ):
            for path in filter(Path.exists, (copy.path, databases.folder / config.FILE)):
                bundle.write(path, path.name)
            report.records = _add_memory(databases, bundle)
    return report


def restore(indexer: Indexer, file: Path, *, dry_run: bool) -> Transfer:
    """Adds what the home lacks. Whatever it has stays, and what it forgot stays forgotten."""
    databases = indexer.databases
    with _opened(file) as (saved, settings, memory):
        report = Transfer(str(file), len(entries.headers(saved)), len(saved.roots()), not dry_run)
        records = list(carrying.record_paths(memory))
        report.records = len(records)
        if dry_run:
            return report
        report.notes += _set_aside_if_damaged(databases)
        with databases.archive.write():
            _restore_marks(databases.archive, saved, _held(databases))
            report.notes += _restore_identity(databases.archive, saved)
            report.roots = _restore_roots(databases.archive, saved)
        intake = Intake(databases.archive, databases.usable_index(), config.Config())
        report.sources = _restore_entries(intake, saved)
        files = ((path, (memory / path).read_bytes()) for path in records)
        report.records = carrying.adopt_records(intake, files, journal.changes(memory))
    marks.save_spare(databases.archive)
    report.notes += _restore_settings(databases.folder, settings)
    report.notes += rebuild(indexer).notes
    return report


def _add_memory(databases: Databases, bundle: zipfile.ZipFile) -> int:
    folder = databases.folder / home.MEMORY
    with ExitStack() as held:
        with suppress(UnwritableError):  # in which case nobody is writing
            held.enter_context(remembered.locked(databases.archive))
        paths = list(carrying.record_paths(folder))
        for path in (*paths, journal.FILE):
            if (folder / path).exists():
                bundle.write(folder / path, f"{home.MEMORY}/{path}")
    return len(paths)


def _is_backup(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as bundle:
        return home.ARCHIVE in bundle.namelist()


@contextmanager
def _opened(file: Path) -> Iterator[tuple[Archive, bytes | None, Path]]:
    """Its archive, settings and `memory/`."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(file) as bundle:
                settings = bundle.read(config.FILE) if config.FILE in bundle.namelist() else None
                bundle.extractall(
                    scratch, (it for it in bundle.namelist() if it.startswith(home.MEMORY))
                )
                saved = _sound(Archive(Path(bundle.extract(home.ARCHIVE, scratch))))
        except FileNotFoundError:
            raise UsageError(f"{file} does not exist.") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, DamagedError):
            raise RecallError(
                f"{file} is damaged or is not a backup; nothing was changed. For an export,"
                " run `recall import`."
            ) from None
        with closing(saved):
            yield saved, settings, Path(scratch, home.MEMORY)


def _sound(archive: Archive) -> Archive:
    with archive.read():
        if problems := archive.integrity_problems():
            raise archive.damaged(problems[0])
    return archive


def _set_aside_if_damaged(databases: Databases) -> list[str]:
    try:
        _sound(databases.archive)
    except DamagedError:
        databases.close()
        aside = f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-"
        was_there = databases.archive_path.exists()
        for file in databases.folder.glob(f"{home.ARCHIVE}*"):
            file.rename(file.with_name(aside + file.name))
        with closing(databases.open_archive()) as new:
            notes = (
                [] if marks.load_spare(new) else ["What was forgotten since the backup is back."]
            )
        if was_there:
            notes.append(
                f"The damaged archive is kept as {databases.folder / aside}{home.ARCHIVE}."
            )
        return notes
    return []


def _restore_identity(archive: Archive, saved: Archive) -> list[str]:
    """Only in its own place, since two homes of one identity would prune each other's pushes."""
    with saved.read():
        identity, place = saved.get("home"), saved.get("place")
    if archive.get("home") is None and identity and place == _place(archive):
        archive.set("home", identity)
    elif archive.get("home") != identity and saved.get("has_pushed"):
        return ["Replicas keep what the backup's home pushed; docs/scaling.md says how to drop it."]
    return []


def _place(archive: Archive) -> str:
    return f"{platform.node()}:{archive.path.parent}"


def _held(databases: Databases) -> list[tuple[str, str, str]]:
    """The key, origin and wing of all that the home may have the only copy of."""
    folder = databases.folder / home.MEMORY
    return [(it.key, it.origin, it.wing) for it in entries.headers(databases.archive)] + [
        carrying.identity(folder, path, (folder / path).read_bytes())
        for path in carrying.record_paths(folder)
    ]


def _restore_marks(archive: Archive, saved: Archive, held: list[tuple[str, str, str]]) -> None:
    """A mark on something that the home holds only hides it: a restore destroys nothing."""
    by_target: dict[int, list[marks.Mark]] = {}
    for mark in marks.load(saved):
        by_target.setdefault(mark.target, []).append(mark)
    for target in by_target.keys() - marks.lifted(archive):
        forgotten = Forgotten(by_target[target])
        is_held = any(forgotten.of(*it) for it in held)
        marks.add(archive, (it._replace(soft=it.soft or is_held) for it in by_target[target]))


def _restore_roots(archive: Archive, saved: Archive) -> int:
    names = archive.folder_names()
    for folder, name in saved.folder_names().items():
        if folder not in names and name not in names.values():
            archive.name_folder(folder, name)
    wings, present = Wings(archive), archive.roots()
    new = [
        Root(it.path, it.base, wings.name_of(it.base), it.wing)
        for it in saved.roots()
        if it.path not in {root.path for root in present}
    ]
    archive.save_roots([*present, *new])
    return len(new)


def _restore_entries(intake: Intake, saved: Archive) -> int:
    loaded = (entries.load(saved, header.key) for header in entries.headers(saved))
    with intake.archive.in_bulk():
        return sum(carrying.adopt_entry(intake, found[1]) for found in loaded if found)


def _restore_settings(folder: Path, settings: bytes | None) -> list[str]:
    path = folder / config.FILE
    if settings is None or (path.exists() and path.read_bytes() == settings):
        return []
    target = path.with_name(f"restored-{config.FILE}") if path.exists() else path
    home.create_private(target)
    target.write_bytes(settings)
    return [] if target == path else [f"{path} was kept; the backup's is {target}."]
