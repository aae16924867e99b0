"""Which sources a filter or a name picks out."""

import os
from typing import Any

from recall.store import labels
from recall.store.database import strings
from recall.store.index import Index
from recall.types import Filters

AFTER_ALL = chr(0x10FFFF)
_LABELLED = "id IN (SELECT source FROM labels WHERE name = ? AND {})"


def sources_matching(index: Index, filters: Filters) -> list[int] | None:
    """The ids of the sources that the filters allow, or None if they allow all."""
    conditions: list[tuple[str, list[Any]]] = []
    columns = {
        "wing": filters.wings,
        "room": filters.rooms,
        "kind": filters.kinds,
        "agent": filters.agents,
    }
    conditions += (
        (f"{column} IN carray(?)", [strings(it)]) for column, it in columns.items() if it
    )
    for tag in map(labels.value_form, filters.tags):  # or any tag below it
        within = _LABELLED.format("value BETWEEN ? AND ? AND (value = ? OR value >= ?)")
        conditions.append((within, [labels.TAG, tag, f"{tag}/{AFTER_ALL}", tag, f"{tag}/"]))
    for key, value in filters.properties:
        conditions.append(
            (_LABELLED.format("value = ?"), [labels.key_form(key), labels.value_form(value)])
        )
    if filters.paths:
        path = f"'/' || replace(origin, '{os.sep}', '/') || '/'"
        matches = f"EXISTS (SELECT 1 FROM carray(?) WHERE {path} GLOB value)"
        conditions.append((matches, [strings(map(glob, filters.paths))]))
    if not conditions:
        return None
    where, values = (
        " AND ".join(sql for sql, _ in conditions),
        [it for _, its in conditions for it in its],
    )
    return index.column(f"SELECT id FROM sources WHERE {where}", *values)


def history(index: Index) -> list[int]:
    """The ids of the sources that only a search for their kind finds."""
    return index.column("SELECT id FROM sources WHERE kind = 'history'")


def speaker_codes(name: str) -> tuple[int, int]:
    """The lowest and highest code of the speakers with a name. One word is anyone's first name."""
    rest = 0 if " " in name.strip() else (1 << labels.FIRST_NAME_SHIFT) - 1
    return labels.speaker_code(name) & ~rest, labels.speaker_code(name) | rest


def glob(pattern: str) -> str:
    """Matches any run of a path's parts, so a folder's name stands for all below it."""
    pattern = os.path.expanduser(pattern).replace(os.sep, "/").removeprefix("./")
    return f"*/{pattern.replace('**/', '*').strip('/')}/*"


def halves(name: str) -> tuple[str, str]:
    """Its start, and its end backwards. One typing error leaves one of them whole."""
    half = max(1, (len(name) - 1) // 2)
    return name[:half], name[::-1][:half]


def names_near(index: Index, name: str) -> list[str]:
    start, end = halves(name)
    sql = (
        "SELECT DISTINCT value FROM labels WHERE name = ? AND value BETWEEN ?2 AND ?2 || ?"
        " AND abs(length(value) - ?) <= 1"
    )
    same_start = index.column(sql, labels.NAME, start, AFTER_ALL, len(name))
    same_end = index.column(sql, labels.NAME_REVERSED, end, AFTER_ALL, len(name))
    return sorted({*same_start, *(value[::-1] for value in same_end)})


def first_rows_named(index: Index, names: list[str]) -> list[int]:
    """The first drawer, past any front matter, of each source that has one of the names."""
    return index.column(
        "SELECT coalesce(min(row) FILTER (WHERE NOT aside), min(row))"
        " FROM labels JOIN drawers USING (source)"
        " WHERE name = ? AND value IN carray(?) GROUP BY source",
        labels.NAME,
        strings(names),
    )
