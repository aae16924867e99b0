"""What was seen of each file under the roots, so that the next ingest can tell what changed."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from recall.reports import Remark
from recall.store.index import Index


@dataclass(frozen=True, slots=True)
class FileRecord:
    """`stamp` is from the file's metadata and `digest` from its bytes. None matches nothing."""

    path: str
    stamp: int | None = None
    digest: int | None = None
    skipped: str | None = None
    warning: str | None = None


def under(column: str, path: str) -> tuple[str, tuple[str, str, str]]:
    """A condition for a path and all below it. A range, since `_` and `%` are not wildcards."""
    folder = path.rstrip(os.sep)
    return (
        f"{column} >= ?1 AND {column} < ?3 AND ({column} = ?1 OR {column} >= ?2)",
        (path, folder + os.sep, folder + chr(ord(os.sep) + 1)),
    )


def stamps(index: Index, path: str) -> dict[str, int | None]:
    condition, values = under("path", path)
    with index.read():
        return dict(index.run(f"SELECT path, stamp FROM files WHERE {condition}", *values))


def record_of(index: Index, path: str) -> FileRecord | None:
    with index.read():
        rows = index.run("SELECT * FROM files WHERE path = ?", path)
    return FileRecord(*rows[0]) if rows else None


def save(index: Index, records: Iterable[FileRecord]) -> None:
    index.run_each(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)",
        ((it.path, it.stamp, it.digest, it.skipped, it.warning) for it in records),
    )


def remove(index: Index, paths: Iterable[str]) -> None:
    index.run_each("DELETE FROM files WHERE path = ?", ((path,) for path in paths))


def remarks(index: Index, path: str | None = None) -> tuple[list[Remark], list[Remark]]:
    """The files that were skipped, and those that were indexed with a warning."""
    condition, values = under("path", path) if path else ("1", ())
    with index.read():
        rows = index.run(
            "SELECT path, skipped, warning FROM files"
            f" WHERE (skipped NOT NULL OR warning NOT NULL) AND {condition}",
            *values,
        )
    return (
        [Remark(file, skipped) for file, skipped, _ in rows if skipped],
        [Remark(file, warning) for file, _, warning in rows if warning],
    )


def totals(index: Index, path: str | None = None) -> tuple[int, int]:
    """How many files are indexed, and how many drawers they make."""
    condition, values = under("origin", path) if path else ("1", ())
    with index.read():
        ((files, drawers),) = index.run(
            f"SELECT count(DISTINCT origin), total(drawers) FROM sources"
            f" WHERE mirrored AND {condition}",
            *values,
        )
    return files, int(drawers)


def drawer_count(index: Index, path: str) -> int:
    with index.read():
        sql = "SELECT total(drawers) FROM sources WHERE mirrored AND origin = ?"
        return int(index.value(sql, path))
