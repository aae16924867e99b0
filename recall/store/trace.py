"""`trace.db`: what agents asked and were told, and which hooks failed.

Nothing in it is worth a wait or a failed search: writes are not synced, a busy file is given up
on, and a damaged one is replaced.
"""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from recall import home
from recall.errors import DamagedError, RecallError
from recall.store import erasure
from recall.store.database import Database, Format, delete_database
from recall.store.databases import Databases

FILE = "trace.db"
MOST_ENTRIES = 1000
_MOST_TOLD = 10_000
_FAILURE_SECONDS = 3 * 24 * 3600  # for which one is reported
_WAIT_MS = 100  # others hold the lock for a fraction of one

_FORMAT = Format(
    application_id=int.from_bytes(b"RcTr"),
    version=1,
    schema="""
CREATE TABLE entries(
    number INTEGER PRIMARY KEY AUTOINCREMENT, time, via, session, query, hits, opened DEFAULT '[]');
CREATE TABLE told(session, id, UNIQUE(session, id));
CREATE TABLE failures(hook PRIMARY KEY, time, reason) WITHOUT ROWID;
""",
    remedy="`recall trace --clear` starts it afresh",
)


@dataclass(frozen=True)
class Entry:
    """A query with the ids of its hits, best first, and of those that were then opened."""

    number: int
    time: str
    via: str
    session: str | None
    query: str
    hits: list[str]
    opened: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


class TraceFile:
    """Created by the first write. It follows its file, should that be deleted or replaced."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self._database: Database | None = None

    def add(self, via: str, session: str | None, query: str, hits: Sequence[str]) -> None:
        with self._writing() as database:
            number = database.value(
                "INSERT INTO entries(time, via, session, query, hits) VALUES (?, ?, ?, ?, ?)"
                " RETURNING number",
                time.time(),
                via,
                session,
                query,
                json.dumps(hits),
            )
            database.run("DELETE FROM entries WHERE number <= ?", number - MOST_ENTRIES)

    def mark_opened(self, id: str) -> bool:
        """In the latest entry that has it among its hits, if there is one."""
        with self._writing() as database:
            sql = "SELECT max(number) FROM entries WHERE instr(hits, json_quote(?))"
            number = database.value(sql, id)
            database.run(
                "UPDATE entries SET opened = json_insert(opened, '$[#]', ?1)"
                " WHERE number = ?2 AND NOT instr(opened, json_quote(?1))",
                id,
                number,
            )
        return number is not None

    def entries(self, limit: int, up_to: int | None = None) -> list[Entry]:
        """The latest first."""
        sql = "SELECT * FROM entries WHERE ?1 IS NULL OR number <= ?1 ORDER BY 1 DESC LIMIT ?2"
        return [
            Entry(number, _local(when), via, session, query, json.loads(hits), json.loads(opened))
            for number, when, via, session, query, hits, opened in self._rows(sql, up_to, limit)
        ]

    def tell(self, session: str, ids: Iterable[str]) -> list[str]:
        """Notes that a session is given these, and returns those that it did not have yet."""
        sql = "INSERT OR IGNORE INTO told VALUES (?, ?) RETURNING id"
        with self._writing() as database:
            new = [id for id in ids if database.value(sql, session, id)]
            sql = "DELETE FROM told WHERE rowid <= (SELECT max(rowid) FROM told) - ?"
            database.run(sql, _MOST_TOLD)
        return new

    def untell(self, session: str) -> None:
        with self._writing() as database:
            database.run("DELETE FROM told WHERE session = ?", session)

    def fail(self, hook: str, reason: str) -> None:
        with self._writing() as database:
            database.run("REPLACE INTO failures VALUES (?, ?, ?)", hook, time.time(), reason)

    def failures(self) -> list[str]:
        sql = "SELECT * FROM failures WHERE time > ? ORDER BY time DESC"
        return [
            f"The {hook} failed at {_local(when)[:16].replace('T', ' ')}: {reason}"
            for hook, when, reason in self._rows(sql, time.time() - _FAILURE_SECONDS)
        ]

    def dismiss_failures(self) -> None:
        if self.path.exists():
            with self._writing() as database:
                database.run("DELETE FROM failures")

    def erase(self) -> None:
        """In place if it can be, so that numbers are not given out again."""
        if self.path.exists():
            with suppress(RecallError):
                with self._writing() as database:
                    database.run("DELETE FROM entries; DELETE FROM failures")
                with database.own_errors():
                    database.run("VACUUM")
                if erasure.empty_log(database):
                    return
        self._delete()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None

    def _rows(self, sql: str, *values: Any) -> list[Any]:
        if not self.path.exists():
            return []
        with (database := self._open()).read():
            return database.run(sql, *values)

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        try:
            with (database := self._open()).write():
                yield database
        except DamagedError:
            self._delete()
            raise

    def _open(self) -> Database:
        if self._database is None or self._database.is_outdated():
            self.close()
            self._database = self._connect() or self._create()
        return self._database

    def _connect(self) -> Database | None:
        if not self.path.exists():
            return None
        database = Database(self.path, _FORMAT)
        if not database.version:
            database.close()
            return None
        database.connection.set_busy_timeout(_WAIT_MS)
        database.run("PRAGMA synchronous=OFF")
        return database

    def _create(self) -> Database:
        home.create_private(self.path)
        with Databases(self.path.parent).exclusively("trace", wait=1):
            with closing(Database(self.path, _FORMAT)) as database:
                if not database.version:
                    database.create()
            return self._open()

    def _delete(self) -> None:
        self.close()
        delete_database(self.path)


def erase(folder: Path) -> None:
    """Leaves no byte of any query."""
    with closing(TraceFile(folder)) as file:
        file.erase()


def failures(folder: Path) -> list[str]:
    """Each hook's latest failure, if that was in the last few days."""
    try:
        with closing(TraceFile(folder)) as file:
            return file.failures()
    except RecallError as error:
        return [str(error)]


def _local(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(timespec="seconds")
