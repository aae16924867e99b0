"""Reading sources: hits, their surroundings, and which sources a filter or a name picks out."""

import json
from collections.abc import Iterator
from itertools import groupby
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


def hit_fields(index: Index, rows: ArrayLike) -> list[tuple[Any, ...]]:
    """The leading fields of a `Hit` for each row, in the order given."""
    return _select(index, _HIT, rows)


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
        return [Hit(*fields) for fields in hit_fields(index, rows)]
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


def each_source(index: Index) -> Iterator[tuple[Source, list[tuple[int, int, int, bytes]]]]:
    """Every source as it was written, with each drawer's row, id, slot and that slot's digest."""
    for source_id in index.column("SELECT id FROM sources"):
        ((key, origin, wing, room, title, kind, date, about),) = index.run(
            "SELECT key, origin, wing, room, title, kind, date, about FROM sources WHERE id = ?",
            source_id,
        )
        rows = index.run(
            "SELECT row, id, slot, digest, text, heading, line_start, line_end, turn, speaker, date"
            " FROM drawers LEFT JOIN slots USING (slot) WHERE source = ? ORDER BY row",
            source_id,
        )
        with index.decoding():
            document = Document(
                title, [Drawer(*row[4:]) for row in rows], kind, date, *json.loads(about)
            )
        yield Source(key, origin, wing, room, document), [row[:4] for row in rows]
