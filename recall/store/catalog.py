"""Reading sources: hits, their surroundings, and the sources whole."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby, repeat, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from recall.reports import RoomSummary, WingSummary
from recall.store.database import numbers, strings
from recall.store.index import Index
from recall.types import Document, Drawer, Hit, Source

_HIT = """
    SELECT printf('%016x', drawers.id), origin, wing, room, title, heading,
        coalesce(drawers.date, sources.date), line_start, line_end, turn, speaker, text,
        kind, agent, page
"""
_DRAWER = (
    "SELECT text, heading, line_start, line_end, turn, speaker, date, page, aside FROM drawers"
)


class Header(NamedTuple):
    key: str
    origin: str
    wing: str
    drawers: int
    revision: int


def hits(index: Index, rows: ArrayLike, scores: Sequence[float] = ()) -> list[Hit]:
    """In the order given."""
    found = zip(_select(index, _HIT, rows), scores or repeat(0.0), strict=False)
    values: list[Any] = [(*fields, score) for fields, score in found]
    return list(starmap(Hit, values))


def texts(index: Index, rows: ArrayLike) -> list[tuple[str, str]]:
    """Each drawer's text, and its source's names if it is the first drawer."""
    first = "(SELECT min(row) FROM drawers AS sibling WHERE sibling.source = sources.id)"
    names = "title || json_extract(about, '$[0]')"
    return _select(index, f"SELECT text, iif(row = {first}, {names}, '')", rows)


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


def revision_of(index: Index, key: str) -> int:
    """That of the archive's entry as it is indexed, or 0."""
    return int(index.value("SELECT revision FROM sources WHERE key = ?", key) or 0)


def headers(index: Index) -> list[Header]:
    sql = "SELECT key, origin, wing, drawers, revision FROM sources ORDER BY key"
    return list(starmap(Header, index.run(sql)))


def keys_of_drawers(index: Index, ids: Sequence[int]) -> list[str]:
    return index.column(
        "SELECT DISTINCT key FROM drawers JOIN sources ON sources.id = source"
        " WHERE drawers.id IN carray(?)",
        numbers(ids),
    )


def drawer_ids(index: Index, keys: Iterable[str]) -> list[str]:
    return index.column(
        "SELECT printf('%016x', drawers.id) FROM sources JOIN drawers ON source = sources.id"
        " WHERE key IN carray(?)",
        strings(keys),
    )


def drawer(index: Index, drawer_id: int) -> Drawer:
    return Drawer(*index.run(f"{_DRAWER} WHERE id = ?", drawer_id)[0])


def sample_texts(index: Index, count: int) -> list[str]:
    """Ids are hashes, so the lowest are a fair sample, and the same for the same drawers."""
    return index.column("SELECT text FROM drawers ORDER BY id LIMIT ?", count)


def origins_holding(index: Index, text: str) -> list[str]:
    """Reads every drawer, so it is for rare occasions."""
    sql = "SELECT origin FROM sources WHERE id IN (SELECT source FROM drawers WHERE instr(text, ?))"
    return index.column(sql, text)


def load_source(index: Index, key: str) -> Source | None:
    """The source as it was written."""
    for source_id, origin, wing, room, revision, title, kind, date, agent, about in index.run(
        "SELECT id, origin, wing, room, revision, title, kind, date, agent, about"
        " FROM sources WHERE key = ?",
        key,
    ):
        rows = index.run(f"{_DRAWER} WHERE source = ? ORDER BY row", source_id)
        with index.decoding():
            aliases, tags, properties = json.loads(about)
        drawers = list(starmap(Drawer, ((*fields, bool(aside)) for *fields, aside in rows)))
        document = Document(title, drawers, kind, date, aliases, tags, properties, agent)
        return Source(key, origin, wing, room, document, revision)
    return None
