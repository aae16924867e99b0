"""Conversations by when they were held, and their turns. Text comes only from the index."""

from collections.abc import Iterable
from itertools import groupby, starmap
from typing import NamedTuple

from recall.store.archive import Archive
from recall.store.database import strings
from recall.store.index import Index

_EDGE = (
    "(SELECT {} FROM drawers WHERE row = (SELECT {}(row) FROM drawers WHERE source = sources.id))"
)


class Conversation(NamedTuple):
    key: str
    origin: str
    wing: str
    title: str
    agent: str | None
    started: str  # both in UTC, so that they sort; empty if unknown
    ended: str
    opening: str


class Lineage(NamedTuple):
    parent: str | None = None
    subagent: bool = False
    folder: str | None = None


class Said(NamedTuple):
    """A whole turn, under the id of its first drawer."""

    id: str
    speaker: str
    date: str | None
    tool: bool
    text: str


def listing(index: Index, wings: Iterable[str]) -> list[Conversation]:
    utc = "coalesce(strftime('%Y-%m-%dT%H:%M:%fZ', {}), '')"
    ended = utc.format(f"coalesce({_EDGE.format('date', 'max')}, date)")
    rows = index.run(
        f"SELECT key, origin, wing, title, agent, {utc.format('date')}, {ended},"
        f" {_EDGE.format('substr(text, 1, 200)', 'min')}"
        " FROM sources WHERE wing IN carray(?) AND kind = 'conversation' AND drawers",
        strings(wings),
    )
    return list(starmap(Conversation, rows))


def wings(index: Index) -> list[str]:
    """Those that have conversations."""
    return index.column("SELECT DISTINCT wing FROM sources WHERE kind = 'conversation'")


def lineages(archive: Archive, keys: Iterable[str]) -> dict[str, Lineage]:
    with archive.read():
        sql = "SELECT key, parent, subagent, folder FROM entries WHERE key IN carray(?)"
        return {key: Lineage(*rest) for key, *rest in archive.run(sql, strings(keys))}


def turns(index: Index, key: str, drawers: int, *, from_end: bool) -> list[Said]:
    """The turns in so many of its first or last drawers, in order."""
    rows = index.run(
        "SELECT row, turn, printf('%016x', id), speaker, date, aside, text FROM drawers"
        " WHERE source = (SELECT id FROM sources WHERE key = ?)"
        f" ORDER BY row {'DESC' if from_end else ''} LIMIT ?",
        key,
        drawers,
    )
    found = []
    for _, (first, *rest) in groupby(sorted(rows), lambda row: row[1]):
        *_, drawer_id, speaker, date, aside, text = first
        whole = "\n".join([text, *(row[-1] for row in rest)])
        found.append(Said(drawer_id, speaker, date, bool(aside), whole))
    return found
