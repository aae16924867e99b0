"""Segments: runs of drawers with their posting lists and columns, merged as they pile up.

A segment never changes, except for its list of dead rows. Its columns are what a search needs to
know of every drawer, in one blob, so that a one-shot command loads them in milliseconds.
"""

import zlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import NDArray

from recall.store import postings
from recall.store.index import Index

COLUMNS = np.dtype(
    [
        ("row", "<i8"),
        ("id", "<i8"),
        ("source", "<i4"),
        ("slot", "<i4"),
        ("day", "<i4"),  # a date's ordinal, or 0
        ("speaker", "<i8"),  # see `labels.speaker_code`
        ("length", "<u2"),  # in terms
        ("asks", "?"),  # a turn with a question mark
        ("aside", "?"),
    ]
)
ROW = COLUMNS["row"]
# Each segment costs a search one look-up for each term; each merge rewrites its drawers.
MERGE_WIDTH = 4
MOST_DEAD = 0.3


@dataclass(frozen=True, slots=True)
class Segment:
    id: int
    first_row: int
    size: int
    dead: NDArray[np.int64]


def listing(index: Index) -> list[Segment]:
    rows = index.run("SELECT id, first_row, size, dead FROM segments ORDER BY first_row")
    return [Segment(id_, first, size, np.frombuffer(dead, ROW)) for id_, first, size, dead in rows]


def columns_of(index: Index, segment: Segment) -> NDArray[np.void]:
    sql = "SELECT checksum, data FROM segment_columns WHERE segment = ?"
    ((checksum, data),) = index.run(sql, segment.id)
    if zlib.crc32(data) != checksum:  # a wrong number here would size an array
        raise index.damaged("a checksum does not match")
    return np.frombuffer(data, COLUMNS).reshape(segment.size)


def lists_of(index: Index, segment: Segment) -> list[tuple[str, bytes]]:
    return index.run("SELECT term, data FROM postings WHERE segment = ?", segment.id)


def add(index: Index, columns: NDArray[np.void], lists: postings.Lists) -> None:
    if not len(columns):
        return
    segment = index.value(
        "INSERT INTO segments VALUES (NULL, ?, ?, x'') RETURNING id",
        int(columns["row"][0]),
        len(columns),
    )
    data = columns.tobytes()
    index.run("INSERT INTO segment_columns VALUES (?, ?, ?)", segment, zlib.crc32(data), data)
    index.run_each("INSERT INTO postings VALUES (?, ?, ?)", ((segment, *entry) for entry in lists))


def mark_dead(index: Index, rows: Sequence[int]) -> None:
    segments = listing(index)
    firsts = [segment.first_row for segment in segments]
    for number, its_rows in groupby(sorted(rows), lambda row: bisect_right(firsts, row) - 1):
        segment = segments[number]
        dead = np.append(segment.dead, list(its_rows)).astype(ROW)
        index.run("UPDATE segments SET dead = ? WHERE id = ?", dead.tobytes(), segment.id)


def tidy(index: Index) -> None:
    """Merges until no merge is worth it, each in a transaction of its own."""
    while True:
        with index.write(), index.decoding():
            run = _worth_merging(listing(index))
            if not run:
                return
            rewrite(index, run)


def rewrite(index: Index, run: Sequence[Segment]) -> None:
    """Replaces neighbouring segments by one, without their dead drawers."""
    with index.change():
        parts = [columns_of(index, segment) for segment in run]
        keep = [
            ~np.isin(part["row"], segment.dead) for part, segment in zip(parts, run, strict=True)
        ]
        lists = postings.merge(
            zip((lists_of(index, segment) for segment in run), keep, strict=True)
        )
        for segment in run:
            index.run("DELETE FROM segments WHERE id = ?", segment.id)
            index.run("DELETE FROM segment_columns WHERE segment = ?", segment.id)
            index.run("DELETE FROM postings WHERE segment = ?", segment.id)
        add(index, np.concatenate(parts)[np.concatenate(keep)], lists)


def _worth_merging(segments: list[Segment]) -> list[Segment]:
    """A run that at least triples its first segment, so that a drawer is rewritten few times."""
    live = [segment.size - len(segment.dead) for segment in segments]
    for start, segment in enumerate(segments):
        if len(segment.dead) > MOST_DEAD * segment.size:
            return [segment]
        totals = [total for total in accumulate(live[start:]) if total <= postings.MAX_DRAWERS]
        if len(totals) >= MERGE_WIDTH and totals[-1] >= 3 * live[start]:
            return segments[start : start + len(totals)]
    return []
