"""What was seen of each file under the roots, so that the next ingest can tell what changed."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from recall.store.database import strings
from recall.store.index import Index


class FileRecord(NamedTuple):
    path: str
    rules: int | None = None  # stands for the root and the settings that it was read under
    stamp: int | None = None  # from its metadata; None matches nothing
    digest: int | None = None  # from its bytes
    offset: int = 0  # how far a growing log was read
    memo: str | None = None  # and what its reader noted, as JSON
    skipped: str | None = None
    warning: str | None = None
    redacted: str | None = None


def under(column: str, path: str | None) -> tuple[str, tuple[str, ...]]:
    """A condition for a path and all below it. A range, since `_` and `%` are not wildcards."""
    if path is None:
        return "1", ()
    folder = path.rstrip(os.sep)
    return (
        f"{column} >= ?1 AND {column} < ?3 AND ({column} = ?1 OR {column} >= ?2)",
        (path, folder + os.sep, folder + chr(ord(os.sep) + 1)),
    )


def stamps(index: Index, path: str, rules: int) -> dict[str, int | None]:
    """A file that was read under other rules has no stamp."""
    condition, values = under("path", path)
    with index.read():
        sql = f"SELECT path, iif(rules = ?4, stamp, NULL) FROM files WHERE {condition}"
        return dict(index.run(sql, *values, rules))


def records_of(index: Index, paths: Iterable[str]) -> dict[str, FileRecord]:
    with index.read():
        rows = index.run("SELECT * FROM files WHERE path IN carray(?)", strings(paths))
    return {row[0]: FileRecord(*row) for row in rows}


def remarkable(index: Index, path: str | None = None) -> list[FileRecord]:
    """The files that were skipped, warned about or redacted."""
    condition, values = under("path", path)
    with index.read():
        sql = "SELECT * FROM files WHERE coalesce(skipped, warning, redacted) NOT NULL AND "
        return [FileRecord(*row) for row in index.run(sql + condition, *values)]


def save(index: Index, records: Iterable[FileRecord]) -> None:
    index.run_each("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", records)


def remove(index: Index, paths: Iterable[str]) -> None:
    index.run_each("DELETE FROM files WHERE path = ?", ((path,) for path in paths))


def count(index: Index, path: str | None = None) -> int:
    """Of the files that are indexed."""
    condition, values = under("path", path)
    with index.read():
        return int(
            index.value(
                f"SELECT count(*) FROM files WHERE skipped IS NULL AND {condition}", *values
            )
        )


def drawer_count(index: Index, path: str) -> int:
    condition, values = under("origin", path)
    with index.read():
        return int(index.value(f"SELECT total(drawers) FROM sources WHERE {condition}", *values))
