"""One SQLite file: its format and its transactions."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import apsw
import numpy as np
from numpy.typing import ArrayLike

from recall.errors import DamagedError, RecallError
from recall.store import connections, failures

WAIT_SECONDS = 60
_META = "CREATE TABLE meta(name TEXT PRIMARY KEY, value) WITHOUT ROWID;"


@dataclass(frozen=True)
class Format:
    application_id: int
    version: int
    schema: str  # of that version
    remedy: str  # for damage
    durable: bool = False  # a commit waits for the disk, and so outlasts a loss of power
    migrations: Mapping[int, str] = field(default_factory=dict)  # by the version that each makes


class Database:
    """Use it inside `read` or `write`. Results are lists, so no cursor outlives a transaction."""

    def __init__(self, path: Path, file_format: Format) -> None:
        self.path, self.format = path, file_format
        self._identity = connections.identity(path)
        with self.own_errors():
            self.connection = connections.connect(path)
            self.connection.set_busy_timeout(WAIT_SECONDS * 1000)
            try:
                self.version = self._stored_version()
                self.run(
                    "PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY; PRAGMA foreign_keys=ON;"
                    "PRAGMA journal_size_limit=16777216"
                )
                self._wait_for_disk(file_format.durable)
                connections.keep_log_files(self.connection)
            except BaseException:
                self.close()
                raise

    def create(self, **meta: Any) -> None:
        """Gives its schema to an empty file that no other process has open."""
        with self.own_errors():
            self.run("PRAGMA page_size=8192; PRAGMA journal_mode=WAL")
        with self.write():
            self.run(_META + self.format.schema)
            self.run(f"PRAGMA application_id={self.format.application_id}")
            self.run(f"PRAGMA user_version={self.format.version}")
            for name, value in meta.items():
                self.set(name, value)
        self.version = self.format.version

    def is_outdated(self) -> bool:
        """Whether the file must be opened again, having been deleted or replaced."""
        return self._identity != connections.identity(self.path)

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def read(self) -> Iterator[None]:
        """One consistent view."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def write(self) -> Iterator[None]:
        """All or nothing. The lock is taken first, since a reader cannot wait to get it later."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Many writes that wait for the disk once, at the end."""
        if self.connection.in_transaction:
            yield
            return
        before = self.connection.total_changes()
        self._wait_for_disk(False)
        try:
            yield
        finally:
            self._wait_for_disk(self.format.durable)
        if self.connection.total_changes() != before:
            with self.write():  # the log is written in order, so this commit takes the others along
                self.run(f"PRAGMA user_version={self.version}")

    @contextmanager
    def waiting(self, seconds: int) -> Iterator[None]:
        """Makes a write raise `BusyError` if the lock is not free by then."""
        self.connection.set_busy_timeout(seconds * 1000)
        try:
            yield
        finally:
            self.connection.set_busy_timeout(WAIT_SECONDS * 1000)

    def run(self, sql: str, *values: Any) -> list[Any]:
        return self.connection.execute(sql, values).fetchall()

    def run_each(self, sql: str, rows: Iterable[Any]) -> None:
        self.connection.executemany(sql, rows)

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set(self, name: str, value: Any) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def advance(self, counter: str, by: int = 1) -> int:
        """Raises a counter and returns its new value."""
        sql = "UPDATE meta SET value = value + ? WHERE name = ? RETURNING value"
        return int(self.value(sql, by, counter))

    def overwrite_with(self, other: Self) -> None:
        """Becomes a copy of `other` in one transaction, so that readers see one or the other."""
        with self.own_errors(), self.connection.backup("main", other.connection, "main") as backup:
            backup.step()

    def integrity_problems(self) -> list[str]:
        findings = self.column("PRAGMA integrity_check(5)")
        return [f"{self.path.name}: {finding}" for finding in findings if finding != "ok"]

    def damaged(self, detail: object) -> DamagedError:
        return DamagedError(f"{self.path} is damaged ({detail}); {self.format.remedy}.")

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """For code that decodes stored values, where a wrong size or spelling means damage."""
        try:
            yield
        except (ValueError, IndexError, TypeError) as error:
            raise self.damaged("a value has the wrong shape") from error

    def own_errors(self) -> AbstractContextManager[None]:
        return failures.translated(self.path, self.damaged)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.connection.in_transaction:
            yield
            return
        with self.own_errors():
            try:
                self.connection.execute(begin)
                if self.format.durable and self.value("PRAGMA user_version") > self.format.version:
                    raise self._too_new()  # migrated since it was opened
                yield
                self.connection.execute("COMMIT")
            except (RecallError, UnicodeError):
                raise
            except (ArithmeticError, LookupError, TypeError, ValueError) as error:
                # A garbled value can trip any code. If the file is sound, the fault is ours.
                if problems := self.integrity_problems():
                    raise self.damaged(problems[0]) from error
                raise
            finally:
                if self.connection.in_transaction:
                    self.connection.execute("ROLLBACK")

    def _stored_version(self) -> int:
        """0 for an empty file. Refuses a file that this release must not touch."""
        ((owner, version, tables),) = self.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if owner != self.format.application_id and (owner or tables):
            raise RecallError(
                f"{self.path} is not a recall database; move it away, or choose another --home."
            )
        if version > self.format.version:
            raise self._too_new()
        return int(version)

    def _too_new(self) -> RecallError:
        return RecallError(f"{self.path} is from a newer release; upgrade recall to open it.")

    def _wait_for_disk(self, waits: bool) -> None:
        with self.own_errors():
            self.run(f"PRAGMA synchronous={'FULL' if waits else 'NORMAL'}")


def numbers(values: ArrayLike) -> Any:
    """Integers to bind to `carray(?)`."""
    array = np.ascontiguousarray(values, dtype=np.int64)
    return apsw.carray(array, flags=apsw.SQLITE_CARRAY_INT64) if len(array) else None


def strings(values: Iterable[str]) -> Any:
    """Texts to bind to `carray(?)`."""
    return apsw.carray(texts) if (texts := tuple(values)) else None


def delete_database(path: Path) -> None:
    for suffix in ("", *connections.LOG_SUFFIXES):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
