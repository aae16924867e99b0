"""Checking the files behind hits, so that no answer quotes text that is no longer there."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from recall import home
from recall.errors import BusyError, UnwritableError
from recall.ingest import archived, roots
from recall.ingest.indexer import MOST_EMBEDDED, Indexer
from recall.ingest.intake import is_held_in_private
from recall.ingest.privacy.markings import is_in_private_folder
from recall.ingest.reading import digest_of, stamp_of
from recall.ingest.walk import is_within
from recall.store import catalog, entries, files, vectors
from recall.store.files import FileRecord
from recall.types import Hit

Found = TypeVar("Found")

_ROUNDS = 4  # each can bring other stale files to the top


@dataclass(frozen=True)
class Current(Generic[Found]):
    found: Found
    hits: tuple[Hit, ...]  # those of `found` that agree with their files
    notes: list[str]


def checked(
    indexer: Indexer, find: Callable[[], Found], hits_of: Callable[[Found], Sequence[Hit]]
) -> Current[Found]:
    """What `find` gives once the files behind its hits are indexed as they are now.

    If the index is locked or cannot be written to, the stale hits are dropped instead.
    """
    notes = indexer.prepare_to_read()
    for attempt in range(_ROUNDS):
        hits = hits_of(found := find())
        private = _private_conversations(indexer, hits)
        stale = _stale_files(indexer, hits, notes) | private
        if not stale or attempt == _ROUNDS - 1 or not _refresh(indexer, stale, bool(private)):
            break
    if stale:
        notes.append(
            f"Hits from {len(stale)} files that have changed or cannot be read were left out;"
            " run `recall sync`."
        )
    return Current(found, tuple(_marked(hit) for hit in hits if hit.source not in stale), notes)


def _private_conversations(indexer: Indexer, hits: Sequence[Hit]) -> set[str]:
    """The files of those whose folder has been marked since they were indexed."""
    if not (ids := [int(hit.id, 16) for hit in hits if hit.agent]):
        return set()
    databases = indexer.databases
    with (index := databases.index).read():
        keys = catalog.keys_of_drawers(index, ids)
    return {it.origin for it in entries.headers(databases.archive, keys) if is_held_in_private(it)}


def _stale_files(indexer: Indexer, hits: Sequence[Hit], notes: list[str]) -> set[str]:
    mirrored = {hit.source for hit in hits if hit.kind != "conversation"}
    records = files.records_of(indexer.databases.index, mirrored) if mirrored else {}
    stale = {path for path, record in records.items() if not _is_current(record)}
    private = set(filter(is_in_private_folder, set(map(os.path.dirname, records))))
    stale |= {path for path in records if os.path.dirname(path) in private}
    if not stale:
        return stale
    plan = roots.everything(indexer.databases.archive.roots())
    for path in sorted(stale):
        if (root := roots.owner(plan.roots, path)) and not plan.reaches(root):
            stale.remove(path)
            note = f"{root.path} is unreachable, so its hits are as they were last indexed."
            if note not in notes:
                notes.append(note)
    return stale


def _is_current(record: FileRecord) -> bool:
    try:
        if stamp_of(os.stat(record.path)) == record.stamp:
            return True
        return record.digest is not None and digest_of(record.path) == record.digest
    except OSError:
        return False


def _refresh(indexer: Indexer, paths: set[str], has_private: bool) -> bool:
    archive, index = indexer.databases.archive, indexer.databases.index
    with suppress(BusyError, UnwritableError), index.waiting(0), archive.waiting(0):
        if has_private:
            archived.withdraw_private(indexer.intake())
        if any(is_within(it, str(indexer.databases.folder / home.MEMORY)) for it in paths):
            indexer.follow_memory(wait=0)
        indexer.refresh(sorted(paths))
        if slots := vectors.backlog(index, paths)[:MOST_EMBEDDED]:
            indexer.embed(slots, fetch=False)
        return True
    return False


def _marked(hit: Hit) -> Hit:
    return replace(hit, gone=True) if hit.agent and not os.path.exists(hit.source) else hit
