"""A home's sources as a replica keeps them. They come from the index, never the archive."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from recall.store import catalog, labels, sources
from recall.store.index import Index
from recall.store.postgres import rows
from recall.store.snapshot import Snapshot
from recall.types import Document, Source

Row = dict[str, Any]

# A drawer's id stands for its text.
_STATE = """
    SELECT key, wing, drawers, json_array(origin, wing, room, title, kind, date, agent, about) || (
        SELECT group_concat(
            json_array(id, heading, line_start, line_end, turn, speaker, date, page, aside)
        ) FROM (SELECT * FROM drawers WHERE source = sources.id ORDER BY row LIMIT ?)
    ), (SELECT count(*) FROM drawers JOIN vectors USING (slot) WHERE source = sources.id)
    FROM sources WHERE drawers
"""


class State(NamedTuple):
    """A source needs sending if this differs from the replica's."""

    wing: str
    digest: int
    drawers: int
    embedded: int


def key_code(key: str) -> int:
    return sources.fingerprint(key.encode())


def states(index: Index) -> dict[str, State]:
    with index.read():
        return {key: _state(*rest) for key, *rest in index.run(_STATE, -1)}


def has_only_grown(index: Index, key: str, earlier: State) -> bool:
    with index.read():
        found = index.run(f"{_STATE} AND key = ?", earlier.drawers, key)
    return any(_state(*rest).digest == earlier.digest for _, *rest in found)


def read(
    snapshot: Snapshot, keys: Sequence[str], block: int, wings: Collection[str]
) -> tuple[list[Row], list[Row]]:
    """The rows of `sources` and of `drawers`, for those of the keys that are still in the wings."""
    index, first = snapshot.index, block << rows.PLACE_BITS
    source_rows: list[Row] = []
    drawer_rows: list[Row] = []
    for key in keys:
        source = catalog.load_source(index, key)
        if not (source and source.document.drawers and rows.plain(source.wing) in wings):
            continue
        document, handle = source.document, first + len(drawer_rows)
        shared = {"wing": source.wing, "kind": document.kind}
        drawers = list(_drawers(snapshot, source, handle))
        length = sum(it["length"] for it in drawers)
        whole = {"source": handle, "source_end": drawers[-1]["handle"], "source_length": length}
        drawer_rows += (shared | whole | it for it in drawers)
        source_rows.append(
            {
                **shared,
                **_state(*index.run(f"{_STATE} AND key = ?", -1, key)[0][1:])._asdict(),
                **_about(document),
                "handle": handle,
                "key": key_code(key),
                "room": source.room,
                "origin": source.origin,
                "length": length,
                "opening": next((it["handle"] for it in drawers if not it["aside"]), handle),
            }
        )
    return source_rows, drawer_rows


def _state(wing: str, drawers: int, content: str, embedded: int) -> State:
    return State(rows.plain(wing), sources.fingerprint(content.encode()), drawers, embedded)


def _about(document: Document) -> Row:
    found = set(labels.of(document))
    return {
        "agent": document.agent,
        "title": document.title,
        "aliases": json.dumps(document.aliases, ensure_ascii=False),
        "names": sorted({it[: rows.LONGEST_NAME] for name, it in found if name == labels.NAME}),
        "labels": rows.array(
            {
                code
                for name, value in found
                if name not in (labels.NAME, labels.NAME_REVERSED)
                for code in rows.label_codes(name, value)
            }
        ),
    }


def _drawers(snapshot: Snapshot, source: Source, first: int) -> Iterator[Row]:
    stored = snapshot.index.run(
        "SELECT row, data FROM sources JOIN drawers ON source = sources.id"
        " LEFT JOIN vectors USING (slot) WHERE key = ? ORDER BY row",
        source.key,
    )
    document, asked = source.document, False
    each = zip(document.drawers, sources.analyze(source).terms, stored, strict=True)
    for handle, (drawer, terms, (row, vector)) in enumerate(each, first):
        at = snapshot.row.searchsorted(row)
        yield {
            **{name: getattr(drawer, name) for name in drawer.__dataclass_fields__},
            "date": drawer.date or document.date,
            "id": int(snapshot.id[at]),
            "speaker_code": int(snapshot.speaker[at]),
            "day": int(snapshot.day[at]),
            "length": int(snapshot.length[at]),
            "follows_question": asked,
            "aside": bool(drawer.aside),
            "handle": handle,
            "terms": rows.counted(terms),
            "embedding": vector and rows.vector(np.frombuffer(vector, np.int8)),
        }
        asked = bool(snapshot.asks[at])
