"""Filters as SQL, over the columns that the views `passages` and `matches` share."""

import re
from collections.abc import Iterator
from typing import Any

from psycopg import sql

from recall.store import labels, selection
from recall.store.postgres import rows
from recall.types import Filters

_GLOB_PART = re.compile(r"\[(\^?)(\]?[^\]]*)\]|.", re.DOTALL)


def of(filters: Filters) -> str:
    """Its values are written out, so that even a prepared statement is planned for them."""
    parts = (it.replace("?", sql.quote(rows.plain(value))) for it, value in _each(filters))
    return " AND ".join(parts).replace("%", "%%")


def _each(filters: Filters) -> Iterator[tuple[str, Any]]:
    columns = {
        "wing": filters.wings,
        "room": filters.rooms,
        "kind": filters.kinds,
        "agent": filters.agents,
    }
    yield from ((f"{column} = ANY(?)", list(it)) for column, it in columns.items() if it)
    if not filters.kinds:
        yield "kind <> ?", "history"
    wanted = [(labels.TAG, tag) for tag in filters.tags]
    wanted += ((labels.key_form(key), value) for key, value in filters.properties)
    if wanted:
        codes = (rows.label_code(name, labels.value_form(value)) for name, value in wanted)
        yield "labels @> ?", rows.array(codes)
    if filters.paths:
        path = r"'/' || replace(origin, E'\\', '/') || '/'"
        yield f"{path} ~ ANY(?)", [_pattern(selection.glob(it)) for it in filters.paths]
    if filters.speakers:
        yield _spoken_by(filters.speakers), None
    if filters.since:
        yield "day >= ?", filters.since.toordinal()
    if filters.until:
        yield "day BETWEEN 1 AND ?", filters.until.toordinal()


def _spoken_by(names: tuple[str, ...]) -> str:
    ranges = map(selection.speaker_codes, names)
    return f"({' OR '.join(f'speaker_code BETWEEN {low} AND {high}' for low, high in ranges)})"


def _pattern(glob: str) -> str:
    """The regular expression for one of SQLite's globs."""

    def translated(part: re.Match[str]) -> str:
        if not part[2]:
            return {"*": ".*", "?": "."}.get(part[0]) or _literal(part[0])
        spans = re.findall(r"(.)(?:-(.))?", part[2], re.DOTALL)
        members = (f"{_literal(low)}-{_literal(max(low, high))}" for low, high in spans)
        return f"[{part[1]}{''.join(members)}]"

    return f"^{_GLOB_PART.sub(translated, glob)}$"


def _literal(character: str) -> str:
    return f"\\U{ord(character):08x}"
