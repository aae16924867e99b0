"""Leaving no trace of deleted text. `secure_delete` is always on; this does the rest."""

import shutil

from recall import home
from recall.store import segments, vectors
from recall.store.database import Database, delete_database
from recall.store.index import Index

_WAIT_SECONDS = 5


def make_due(index: Index) -> None:
    """Call it in the transaction that deletes private text, so that a crash only puts it off."""
    index.set("erasure_due", True)


def is_due(index: Index) -> bool:
    with index.read():
        return bool(index.get("erasure_due"))


def erase_remains(index: Index) -> bool:
    """Drops dead drawers' postings and vectors, and returns whether the log could be emptied."""
    if index.path.name == home.INDEX:
        # Other indexes in the home may hold it too: an interrupted rebuild's, and those of `--in`.
        delete_database(index.path.with_name(home.DRAFT_INDEX))
        if (caches := index.path.with_name(home.FOLDER_CACHES)).exists():
            for cached in caches.glob(f"*/{home.INDEX}"):  # first: none may outlast its archive
                delete_database(cached)
            shutil.rmtree(caches)
    vectors.free_unused(index)
    with index.write(), index.decoding():
        for segment in segments.listing(index):
            if len(segment.dead):
                segments.rewrite(index, [segment])
    emptied = empty_log(index)
    if emptied and is_due(index):
        with index.write():
            index.set("erasure_due", False)
    return emptied


def compact(database: Database) -> bool:
    """Writes the file afresh, so that no page, and no migration's backup, keeps a deleted row."""
    from recall.store.migrations import delete_copies

    delete_copies(database.path.parent)
    with database.own_errors():
        # Its draft is as large as the file, and holds nothing deleted.
        database.run("PRAGMA temp_store=FILE; VACUUM; PRAGMA temp_store=MEMORY")
    return empty_log(database)


def empty_log(database: Database) -> bool:
    """Fails while another process is in the middle of reading."""
    with database.own_errors(), database.waiting(_WAIT_SECONDS):
        return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")
