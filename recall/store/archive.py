"""`archive.db`: all that cannot be read again. It is written first, and the index follows.

To change it, edit `schema`, raise `version`, add the step from the last version to `migrations`,
and put a sample of the new format in tests/formats. The hashes in `forgotten` are part of the
format too (see `ingest.privacy.forgotten`), and no migration can make them again.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from recall.store.database import Database, Format

FORMAT = Format(
    application_id=int.from_bytes(b"rcla"),
    version=1,
    migrations={},
    durable=True,
    remedy="it has been left as it is; `recall restore` puts a backup in its place",
    schema="""
    CREATE TABLE folders(
        path TEXT PRIMARY KEY,
        name TEXT NOT NULL UNIQUE,
        identity TEXT                      -- device and inode, when it was last seen with files
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE roots(
        path TEXT PRIMARY KEY, base TEXT NOT NULL REFERENCES folders, wing TEXT
    ) STRICT, WITHOUT ROWID;

    -- store.entries
    CREATE TABLE entries(
        id INTEGER PRIMARY KEY,
        revision INTEGER NOT NULL UNIQUE,  -- of its last change
        rewritten INTEGER NOT NULL,        -- of its last change other than added turns
        key TEXT NOT NULL UNIQUE,
        origin TEXT NOT NULL,
        wing TEXT NOT NULL,
        room TEXT NOT NULL,
        title TEXT NOT NULL,
        date TEXT,                         -- ISO 8601, as is a turn's time
        agent TEXT,                        -- null for what was added through the API
        folder TEXT,                       -- where the agent worked
        parent TEXT,                       -- the key of the one it forks, continues or works for
        subagent INTEGER NOT NULL,         -- 1 if it works for its parent
        redacted TEXT,
        tags TEXT NOT NULL,                -- a JSON list
        text TEXT,                         -- null for a conversation or a copy
        copy TEXT                          -- JSON: the document of a file that was imported
    ) STRICT;
    CREATE INDEX copies ON entries(origin) WHERE copy NOT NULL;
    CREATE TABLE turns(
        entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
        position INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        speaker TEXT NOT NULL,
        time TEXT,
        id TEXT,
        tool INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (entry, position)
    ) STRICT;
    CREATE INDEX turns_by_id ON turns(entry, id) WHERE id NOT NULL;

    -- store.marks
    CREATE TABLE forgotten(
        target INTEGER, subject INTEGER, words INTEGER, soft INTEGER NOT NULL,
        PRIMARY KEY (target, subject, words)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE lifted(target INTEGER PRIMARY KEY) STRICT;
    INSERT INTO meta VALUES ('forgotten', 0);
    """,
)


@dataclass(frozen=True, slots=True)
class Root:
    """A file or folder that is followed.

    Its files are keyed by their path below `base` (the folder itself, or the file's folder),
    after `name`, which no other folder has. `wing` is the one that the user gave it, if any.
    """

    path: str
    base: str
    name: str
    wing: str | None
    identity: str | None = field(default=None, compare=False)  # of `base`


class Archive(Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, FORMAT)
        if 0 < self.version < FORMAT.version:
            from recall.store.migrations import migrate

            migrate(self)

    def roots(self) -> list[Root]:
        with self.read():
            rows = self.run(
                "SELECT roots.path, base, name, wing, identity FROM roots"
                " JOIN folders ON folders.path = base ORDER BY roots.path"
            )
        return [Root(*row) for row in rows]

    def save_roots(self, roots: Sequence[Root]) -> None:
        with self.write():
            self.run("DELETE FROM roots")
            self.run_each(
                "INSERT INTO roots(path, base, wing) VALUES (?, ?, ?)",
                ((it.path, it.base, it.wing) for it in roots),
            )

    def folder_names(self) -> dict[str, str]:
        with self.read():
            return dict(self.run("SELECT path, name FROM folders"))

    def name_folder(self, path: str, name: str) -> None:
        with self.write():
            self.run("INSERT INTO folders(path, name) VALUES (?, ?)", path, name)

    def identify_folder(self, path: str, identity: str) -> None:
        with self.write():
            self.run("UPDATE folders SET identity = ? WHERE path = ?", identity, path)

    def identity(self) -> int:
        """What tells this home's sources from others' in a replica."""
        with self.write():
            if self.get("home") is None:
                self.set("home", secrets.randbits(63))
            return int(self.get("home"))

    def is_empty(self) -> bool:
        with self.read():
            return not self.run("SELECT 1 FROM roots UNION ALL SELECT 1 FROM entries LIMIT 1")
