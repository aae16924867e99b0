"""Leaving no trace of deleted text. `secure_delete` is always on; this does the rest."""

import shutil

from recall import home
from recall.store import segments, vectors
from recall.store.database import Database, delete_database
from recall.store.index import Index

_WAIT_SECONDS = 5


def erase_remains(index: Index) -> bool:
    """Drops dead drawers' postings and vectors, and returns whether the log could be emptied."""
    if index.path.name == home.INDEX:
        # Other indexes in the home may hold it too: an interrupted rebuild's, and those of `--in`.
        delete_database(index.path.with_name(home.DRAFT_INDEX))
        if (caches := index.path.with_name(home.FOLDER_CACHES)).exists():
            shutil.rmtree(caches)
    vectors.free_unused(index)
    with index.write(), index.decoding():
        for segment in segments.listing(index):
            if len(segment.dead):
                segments.rewrite(index, [segment])
    return empty_log(index)


def compact(database: Database) -> bool:
    """Writes the file afresh, so that no page keeps a stale copy of a row that once moved."""
    with database.own_errors():
        database.run("VACUUM")
    return empty_log(database)


def empty_log(database: Database) -> bool:
    """Fails while another process is in the middle of reading."""
    with database.own_errors(), database.waiting(_WAIT_SECONDS):
        return not database.value("PRAGMA wal_checkpoint(TRUNCATE)")
