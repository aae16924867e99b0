"""`index.db`: wholly derived, so a new format means a rebuild and never a migration."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlite_vec

from recall.store.database import Database, Format

FORMAT = Format(
    application_id=int.from_bytes(b"rcli"),
    version=4,
    remedy="run `recall rebuild`",
    schema="""
    -- store.files
    CREATE TABLE files(
        path TEXT PRIMARY KEY, rules INTEGER, stamp INTEGER, digest INTEGER, offset INTEGER,
        memo TEXT, skipped TEXT, warning TEXT, redacted TEXT
    ) WITHOUT ROWID;

    -- store.sources and store.catalog
    CREATE TABLE sources(
        id INTEGER PRIMARY KEY, key TEXT UNIQUE, origin TEXT, kind TEXT, agent TEXT, wing TEXT,
        room TEXT, title TEXT, date TEXT, drawers INTEGER, about TEXT,
        revision INTEGER  -- of its entry in the archive; 0 for a mirrored source
    );
    CREATE INDEX sources_by_file ON sources(origin, drawers);
    CREATE INDEX sources_by_room ON sources(wing, room, drawers);
    CREATE INDEX sources_in_history ON sources(id) WHERE kind = 'history';
    CREATE TABLE labels(
        source INTEGER, name TEXT, value TEXT, PRIMARY KEY (source, name, value)
    ) WITHOUT ROWID;
    CREATE INDEX labels_by_value ON labels(name, value);
    CREATE TABLE drawers(
        row INTEGER PRIMARY KEY, id INTEGER, source INTEGER, slot INTEGER, heading TEXT,
        line_start INTEGER, line_end INTEGER, turn INTEGER, speaker TEXT, date TEXT,
        page INTEGER, aside INTEGER, text TEXT
    );
    CREATE INDEX drawers_by_id ON drawers(id);
    CREATE INDEX drawers_by_source ON drawers(source);
    CREATE INDEX drawers_by_slot ON drawers(slot);

    -- store.record_table
    CREATE TABLE records(
        path TEXT PRIMARY KEY, folder TEXT, id TEXT, wing TEXT, gist INTEGER, subject TEXT,
        object TEXT, fields TEXT  -- JSON; null if the file is broken, private or hidden
    );
    CREATE INDEX records_by_id ON records(id);
    CREATE INDEX records_broken ON records(wing) WHERE wing = '';
    CREATE INDEX records_by_gist ON records(folder, gist);
    CREATE INDEX records_by_subject ON records(subject) WHERE subject NOT NULL;
    CREATE INDEX records_by_object ON records(object) WHERE object NOT NULL;

    -- store.segments
    CREATE TABLE segments(
        id INTEGER PRIMARY KEY AUTOINCREMENT, first_row INTEGER, size INTEGER, dead BLOB
    );
    CREATE TABLE segment_columns(segment INTEGER PRIMARY KEY, checksum INTEGER, data BLOB);
    CREATE TABLE postings(
        segment INTEGER, term TEXT, data BLOB, PRIMARY KEY (segment, term)
    ) WITHOUT ROWID;

    -- store.vectors
    CREATE TABLE slots(slot INTEGER PRIMARY KEY, digest BLOB UNIQUE);
    CREATE TABLE backlog(slot INTEGER PRIMARY KEY);
    CREATE TABLE released(slot INTEGER PRIMARY KEY);
    CREATE TABLE vectors(slot INTEGER PRIMARY KEY, data BLOB);
    CREATE TABLE sign_blocks(block INTEGER PRIMARY KEY, generation INTEGER, data BLOB);
    """,
)


class Index(Database):
    """Its `meta` table holds:

    epoch       random; tells this index from the one that it replaced
    generation  rises with each change, so that readers know when to look again
    rows        the last drawer row given out; rows are never used twice
    revision    the last archive revision that is indexed
    complete    0 until a new index has read all the roots that the archive lists
    notes, facts, ...   the stamps of those folders of `memory/`, as they are indexed
    model, dimensions, unrelated_cosine   of the vectors, once there are any
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT)
        self.connection.enable_load_extension(True)
        self.connection.load_extension(sqlite_vec.loadable_path())
        self.connection.enable_load_extension(False)

    def map_into_memory(self) -> None:
        """For rescoring vectors. An ingest does without: it would map every page."""
        self.run("PRAGMA mmap_size=2147483648")

    def start(self, *, complete: bool) -> None:
        self.create(epoch=secrets.randbits(63), generation=0, rows=0, revision=0, complete=complete)

    @contextmanager
    def change(self) -> Iterator[int]:
        """A write that readers must notice. Yields its generation."""
        with self.write():
            yield self.advance("generation")
