"""`archive.db`: all that cannot be read again. It is written first, and the index follows."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from recall.records import Turn
from recall.store.database import Database, Format

FORMAT = Format(
    application_id=int.from_bytes(b"rcla"),
    version=1,
    remedy="it has been left as it is, so put back a copy from your backups",
    schema="""
    CREATE TABLE folders(path TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE) WITHOUT ROWID;
    CREATE TABLE roots(path TEXT PRIMARY KEY, base TEXT NOT NULL, wing TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE entries(
        id INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        revision INTEGER NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        wing TEXT NOT NULL,
        room TEXT NOT NULL,
        title TEXT NOT NULL,
        date TEXT,
        tags TEXT NOT NULL,  -- a JSON list
        text TEXT            -- null for a conversation
    );
    CREATE TABLE turns(
        entry INTEGER NOT NULL,
        position INTEGER NOT NULL,
        speaker TEXT NOT NULL,
        text TEXT NOT NULL,
        time TEXT,
        PRIMARY KEY (entry, position)
    );
    """,
)


@dataclass(frozen=True, slots=True)
class Root:
    """A file or folder that is mirrored.

    Its files are keyed by their path below `base` (the folder itself, or the file's folder),
    after `name`, which no other base has.
    """

    path: str
    base: str
    name: str
    wing: str


@dataclass(frozen=True, slots=True)
class Entry:
    """A document or conversation that the archive holds, with `text` or `turns`."""

    key: str
    origin: str
    wing: str
    room: str
    title: str = ""
    date: str | None = None
    tags: Sequence[str] = ()
    text: str | None = None
    turns: Sequence[Turn] = ()


class Archive(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT)

    def roots(self) -> list[Root]:
        with self.read():
            rows = self.run(
                "SELECT roots.path, base, name, wing FROM roots"
                " JOIN folders ON folders.path = base ORDER BY roots.path"
            )
        return [Root(*row) for row in rows]

    def folder_names(self) -> dict[str, str]:
        with self.read():
            return dict(self.run("SELECT path, name FROM folders"))

    def save_roots(self, roots: Sequence[Root]) -> None:
        with self.write():
            self.run("DELETE FROM roots")
            for root in roots:
                self.run("INSERT OR IGNORE INTO folders VALUES (?, ?)", root.base, root.name)
                self.run("INSERT INTO roots VALUES (?, ?, ?)", root.path, root.base, root.wing)

    def put(self, entry: Entry) -> None:
        """Adds the entry, in place of any with the same key."""
        with self.write():
            # Revisions follow the clock, so they also rise across a replaced archive file.
            revision = max(time.time_ns(), self.revision() + 1)
            row = self.value(
                "INSERT OR REPLACE INTO entries VALUES ((SELECT id FROM entries WHERE key = ?1),"
                " ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) RETURNING id",
                *(entry.key, revision, entry.origin, entry.wing, entry.room, entry.title),
                *(entry.date, json.dumps(entry.tags), entry.text),
            )
            self.run("DELETE FROM turns WHERE entry = ?", row)
            self.run_each(
                "INSERT INTO turns VALUES (?, ?, ?, ?, ?)",
                (
                    (row, position, turn.speaker, turn.text, turn.time and turn.time.isoformat())
                    for position, turn in enumerate(entry.turns)
                ),
            )

    def revision(self) -> int:
        with self.read():
            return int(self.value("SELECT max(revision) FROM entries") or 0)

    def count_after(self, revision: int) -> int:
        with self.read():
            return int(self.value("SELECT count(*) FROM entries WHERE revision > ?", revision))

    def next_after(self, revision: int) -> tuple[int, Entry] | None:
        """The entry that was written next, with its revision."""
        with self.read():
            for row, revision_, *fields, tags, text in self.run(
                "SELECT id, revision, key, origin, wing, room, title, date, tags, text"
                " FROM entries WHERE revision > ? ORDER BY revision LIMIT 1",
                revision,
            ):
                key, origin, wing, room, title, date = fields
                entry = Entry(
                    key, origin, wing, room, title, date, json.loads(tags), text, self._turns(row)
                )
                return revision_, entry
        return None

    def keys_until(self, revision: int) -> set[str]:
        with self.read():
            return set(self.column("SELECT key FROM entries WHERE revision <= ?", revision))

    def _turns(self, entry: int) -> list[Turn]:
        rows = self.run(
            "SELECT speaker, text, time FROM turns WHERE entry = ? ORDER BY position", entry
        )
        return [Turn(who, text, when and datetime.fromisoformat(when)) for who, text, when in rows]
