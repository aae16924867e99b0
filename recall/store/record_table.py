"""The index's copy of the records in `memory/`, to find one without reading them all."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar

from recall.records import FOLDERS, Fact, Record
from recall.store.database import strings
from recall.store.index import Index
from recall.store.sources import fingerprint
from recall.text import analyzer

R = TypeVar("R", bound=Record)

_LONGEST_NAME = 6  # in words, or in characters of a script without spaces


class Row(NamedTuple):
    """`record` is None for a file that is broken, private or hidden."""

    path: str
    folder: str
    id: str
    wing: str
    record: Record | None

    @property
    def relative(self) -> str:
        """Its path within `memory/`."""
        return f"{self.folder}/{os.path.basename(self.path)}"


def save(index: Index, rows: Iterable[Row]) -> None:
    index.run_each(
        "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        ((*row[:4], *_columns(row.record)) for row in rows),
    )


def remove(index: Index, paths: Iterable[str]) -> None:
    index.run("DELETE FROM records WHERE path IN carray(?)", strings(paths))


def paths(index: Index, folder: str) -> list[str]:
    with index.read():
        return index.column("SELECT path FROM records WHERE folder = ?", folder)


def rows(index: Index) -> list[Row]:
    return _select(index, "1")


def with_id(index: Index, record_id: str) -> list[Row]:
    return _select(index, "id = ?", record_id)


def of_type(index: Index, kind: type[R]) -> list[R]:
    """Oldest first."""
    return _records(kind, _select(index, "folder = ?", kind.folder))


def like(index: Index, record: R) -> list[R]:
    """Those that say the same."""
    return _records(
        type(record), _select(index, "folder = ? AND gist = ?", record.folder, _gist(record))
    )


def facts_of(index: Index, names: Iterable[str]) -> list[Row]:
    """Those whose subject or object has one of the names."""
    return _select(index, "subject IN carray(?1) OR object IN carray(?1)", strings(names))


def has_facts(index: Index) -> bool:
    with index.read():
        return bool(index.run("SELECT 1 FROM records WHERE subject NOT NULL LIMIT 1"))


def count_broken(index: Index) -> int:
    with index.read():
        return int(index.value("SELECT count(*) FROM records WHERE wing = ''"))


def name_form(name: str) -> str:
    return " ".join(analyzer.tokens(name.replace("_", " "))) or name


def names_in(text: str) -> Iterator[str]:
    """Every stretch of the text that could be a name, in the form that names are kept in."""
    words = name_form(text).split()
    runs: list[tuple[str, Sequence[str]]] = [(" ", words)]
    runs += (("", word) for word in words if word >= "\u0e00")  # Thai and all that follows it
    for joint, units in runs:
        for start in range(len(units)):
            yield from (joint.join(units[start : start + n + 1]) for n in range(_LONGEST_NAME))


def _columns(record: Record | None) -> tuple[Any, ...]:
    if record is None:
        return None, None, None, None
    names = (record.subject, record.object) if isinstance(record, Fact) else ("", "")
    return _gist(record), *(name_form(it) or None for it in names), json.dumps(asdict(record))


def _gist(record: Record) -> int:
    return fingerprint(f"{record.wing.casefold()}\n{record.gist}".encode())


def _select(index: Index, condition: str, *values: object) -> list[Row]:
    with index.read(), index.decoding():
        found = index.run(
            f"SELECT path, folder, id, wing, fields FROM records WHERE {condition}", *values
        )
        return [
            Row(path, folder, id, wing, fields and _loaded(FOLDERS[folder], fields))
            for path, folder, id, wing, fields in found
        ]


def _loaded(kind: type[Record], stored: str) -> Record:
    fields: dict[str, Any] = {
        name: tuple(it) if isinstance(it, list) else it for name, it in json.loads(stored).items()
    }
    return kind(**fields)


def _records(kind: type[R], found: list[Row]) -> list[R]:
    records = (row.record for row in found if isinstance(row.record, kind))
    return sorted(records, key=lambda record: (record.created, record.id))
