"""Reading sources: hits, their surroundings, and which sources a filter or a name picks out."""

import json
from collections.abc import Sequence
from itertools import groupby, repeat, starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from recall.records import Document, Drawer, Filters, Hit, Source
from recall.reports import RoomSummary, WingSummary
from recall.store import sources
from recall.store.database import numbers, strings
from recall.store.index import Index

_HIT = """
    SELECT printf('%016x', drawers.id), origin, wing, room, title, heading,
        coalesce(drawers.date, sources.date), line_start, line_end, turn, speaker, text
"""
_AFTER_ALL = chr(0x10FFFF)


def hits(index: Index, rows: ArrayLike, scores: Sequence[float] = ()) -> list[Hit]:
    """In the order given."""
    found = zip(_select(index, _HIT, rows), scores or repeat(0.0), strict=False)
    values: list[Any] = [(*fields, score) for fields, score in found]
    return list(starmap(Hit, values))


def texts(index: Index, rows: ArrayLike) -> list[tuple[str, str]]:
    """Each drawer's text, and its source's title if it is the first drawer."""
    first = "(SELECT min(row) FROM drawers AS sibling WHERE sibling.source = sources.id)"
    return _select(index, f"SELECT text, iif(row = {first}, title, '')", rows)


def _select(index: Index, select: str, rows: ArrayLike) -> list[Any]:
    found = index.run(
        f"{select} FROM carray(?) CROSS JOIN drawers ON row = value"
        " JOIN sources ON sources.id = source",
        numbers(rows),
    )
    if len(found) != np.size(rows):
        raise index.damaged("drawers are missing")
    return found


def around(index: Index, drawer_id: int, reach: int | None) -> list[Hit]:
    """The drawer and up to `reach` on each side, or its whole source. Empty for an unknown id."""
    for row, source in index.run("SELECT row, source FROM drawers WHERE id = ? LIMIT 1", drawer_id):
        rows = index.column("SELECT row FROM drawers WHERE source = ? ORDER BY row", source)
        if reach is not None:
            position = rows.index(row)
            rows = rows[max(0, position - reach) : position + reach + 1]
        return hits(index, rows)
    return []


def wings(index: Index) -> list[WingSummary]:
    rows = index.run("SELECT wing, room, count(*), sum(drawers) FROM sources GROUP BY wing, room")
    summaries = []
    for wing, its_rows in groupby(rows, lambda row: row[0]):
        rooms = [RoomSummary(*row[1:]) for row in its_rows]
        totals = sum(room.sources for room in rooms), sum(room.drawers for room in rooms)
        summaries.append(WingSummary(wing, *totals, rooms))
    return summaries


def archived_keys(index: Index) -> set[str]:
    return set(index.column("SELECT key FROM sources WHERE NOT mirrored"))


def tags(index: Index) -> list[str]:
    return index.column("SELECT DISTINCT value FROM labels WHERE name = ?", sources.TAG)


def names_near(index: Index, name: str) -> list[str]:
    """Titles and aliases among which are all those that are one typing error from the name.

    One error leaves a half whole, so two ranges of an index hold them all.
    """
    half = max(1, (len(name) - 1) // 2)
    sql = (
        "SELECT DISTINCT value FROM labels WHERE name = ? AND value BETWEEN ?2 AND ?2 || ?"
        " AND abs(length(value) - ?) <= 1"
    )
    same_start = index.column(sql, sources.NAME, name[:half], _AFTER_ALL, len(name))
    same_end = index.column(sql, sources.NAME_REVERSED, name[::-1][:half], _AFTER_ALL, len(name))
    return sorted({*same_start, *(value[::-1] for value in same_end)})


def first_rows_named(index: Index, names: list[str]) -> list[int]:
    """The first drawer of each source that has one of the names."""
    return index.column(
        "SELECT min(row) FROM labels JOIN drawers USING (source)"
        " WHERE name = ? AND value IN carray(?) GROUP BY source",
        sources.NAME,
        strings(names),
    )


def sources_matching(index: Index, filters: Filters) -> list[int] | None:
    """The ids of the sources that the filters allow, or None if they allow all."""
    conditions, values = [], []
    for column, wanted in (("wing", filters.wings), ("room", filters.rooms)):
        if wanted:
            conditions.append(f"{column} IN carray(?)")
            values.append(strings(wanted))
    for tag in map(sources.tag_form, filters.tags):
        conditions.append(
            "id IN (SELECT source FROM labels WHERE name = ? AND value BETWEEN ? AND ?"
            " AND (value = ? OR value >= ?))"
        )
        values += [sources.TAG, tag, f"{tag}/{_AFTER_ALL}", tag, f"{tag}/"]
    if not conditions:
        return None
    return index.column(f"SELECT id FROM sources WHERE {' AND '.join(conditions)}", *values)


def source_ids(index: Index) -> list[int]:
    return index.column("SELECT id FROM sources ORDER BY key")


def load_source(index: Index, source_id: int) -> Source | None:
    """The source as it was written."""
    for key, origin, wing, room, title, kind, date, about in index.run(
        "SELECT key, origin, wing, room, title, kind, date, about FROM sources WHERE id = ?",
        source_id,
    ):
        rows = index.run(
            "SELECT text, heading, line_start, line_end, turn, speaker, date"
            " FROM drawers WHERE source = ? ORDER BY row",
            source_id,
        )
        with index.decoding():
            document = Document(
                title, [Drawer(*row) for row in rows], kind, date, *json.loads(about)
            )
        return Source(key, origin, wing, room, document)
    return None
