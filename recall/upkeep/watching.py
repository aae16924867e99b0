"""Following the roots as they change. One process does it for a home; the others stand by."""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress

import watchfiles
from watchfiles import Change

from recall.errors import BusyError
from recall.ingest import roots
from recall.ingest.indexer import Indexer
from recall.ingest.privacy.markings import FOLDER_MARKER
from recall.ingest.walk import is_reachable, is_within
from recall.reports import IngestReport
from recall.store import vectors
from recall.store.databases import Databases
from recall.text import markup

_RULE_FILES = {".gitignore", ".recallignore", FOLDER_MARKER}
_STANDBY_SECONDS = 1
_TICK_MS = 250
_GATHER_MS = 500  # the longest that a stream of changes can put off indexing
_EMBEDDED_AT_ONCE = 128  # so that a backlog holds up a new note for a moment only


def watch(indexer: Indexer, stop: threading.Event) -> Iterator[IngestReport]:
    """Yields a report when it starts to follow, and then one for each change."""
    databases = indexer.databases
    while not stop.is_set():
        with suppress(BusyError, FileNotFoundError):
            if databases.exist and (folders := _folders(databases)):
                with databases.exclusively("watch"):
                    try:
                        yield from _follow(indexer, folders, stop, polling=False)
                    except OSError:  # the system has run out of watches
                        yield from _follow(indexer, _folders(databases), stop, polling=True)
                continue
        stop.wait(_STANDBY_SECONDS)


def _folders(databases: Databases) -> dict[str, int]:
    """With their inodes, since a watch stays with a folder that another has replaced."""
    reachable = roots.outermost(
        it.base for it in databases.archive.roots() if is_reachable(it.base, it.identity)
    )
    return {folder: os.stat(folder).st_ino for folder in reachable}


def _follow(
    indexer: Indexer, folders: dict[str, int], stop: threading.Event, *, polling: bool
) -> Iterator[IngestReport]:
    """Ends when roots come or go."""
    databases, synced, has_model = indexer.databases, False, True
    events = watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=_GATHER_MS,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        stop_event=stop,
        force_polling=polling or None,
        ignore_permission_denied=True,
    )
    for changes in events:
        if _folders(databases) != folders or any((Change.deleted, it) in changes for it in folders):
            return
        report = None
        if not synced:  # only now, so that nothing falls between the sync and the watch
            report, synced = indexer.sync(with_vectors=False), True
        elif paths := _affected({path for _, path in changes}, databases):
            report = indexer.refresh(paths)
            vectors.free_unused(databases.index)
        if has_model or report:
            # Newest first: an ingest that runs beside this starts from the other end.
            waiting = vectors.backlog(databases.index)[-_EMBEDDED_AT_ONCE:]
            embedded, notes = indexer.embed(waiting) if waiting else (0, [])
            has_model = bool(embedded or not notes)
            if report:
                report.embedded, report.notes = embedded, notes
                yield report


def _affected(paths: set[str], databases: Databases) -> list[str]:
    """A change of rules touches all beside it. Hidden folders, such as `.git`, are only noise."""
    affected, listed = [], databases.archive.roots()
    for path in paths:
        if os.path.basename(path) in _RULE_FILES:
            path = os.path.dirname(path)
        root = roots.owner(listed, path)
        if (
            root
            and f"{os.sep}." not in path[len(root.path) :]
            and not is_within(path, str(databases.folder))
        ):
            affected.append(path)
    return [path for path in affected if path == markup.storable(path)]
