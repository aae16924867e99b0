"""Writing sources. A source's text, postings and claims on vectors change in one transaction."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count, filterfalse

import numpy as np

from recall.store import labels, postings, segments, vectors
from recall.store.index import Index
from recall.text import analyzer, context, dates
from recall.types import Source

RECORD_MARK = ":memory:"  # a record's key is this and its id


@dataclass(frozen=True, slots=True)
class Analyzed:
    """A source with what is derived from each drawer, worked out before the lock is taken."""

    source: Source
    terms: list[list[str]]
    digests: list[bytes]


def analyze(source: Source) -> Analyzed:
    document, analyzed = source.document, Analyzed(source, [], [])
    for position, drawer in enumerate(document.drawers):
        keywords = context.keyword_text(document, drawer, first=not (position or source.continues))
        model_input = context.model_input(
            document.title, drawer.heading, drawer.speaker, drawer.text
        )
        analyzed.terms.append(analyzer.terms(keywords))
        analyzed.digests.append(vectors.digest_of(model_input))
    return analyzed


def drawer_ids(source: Source, is_taken: Callable[[int], bool] = lambda _: False) -> Iterator[int]:
    """From the source's key, each drawer's text, and which occurrence of that text it is."""
    occurrences: dict[str, Iterator[int]] = defaultdict(count)
    drawers = source.document.drawers
    if source.key.startswith(RECORD_MARK) and drawers:  # so that a record has one id, not two
        yield int(source.key.removeprefix(RECORD_MARK), 16)
        drawers = drawers[1:]
    for drawer in drawers:
        ids = (
            fingerprint(f"{source.key}\0{n}\0{drawer.text}".encode())
            for n in occurrences[drawer.text]
        )
        yield next(filterfalse(is_taken, ids))


def fingerprint(data: bytes) -> int:
    """63 bits, to fit SQLite's signed integers."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


def write(index: Index, batch: Sequence[Analyzed]) -> None:
    """Adds the sources, in place of any with the same keys or, if they continue, after them."""
    with index.change():
        old_ids = {it.source.key: _id_of(index, it.source.key) for it in batch}
        remove(index, (it.source.key for it in batch if not it.source.continues))
        rows: list[tuple[tuple[int, ...], list[str]]] = []
        # Kept ids first: a new source must not be given one of them.
        for analyzed in sorted(batch, key=lambda it: not old_ids[it.source.key]):
            source_id = _save_source(index, old_ids[analyzed.source.key], analyzed.source)
            rows += zip(_insert_drawers(index, source_id, analyzed), analyzed.terms, strict=True)
        for start in range(0, len(rows), postings.MAX_DRAWERS):
            columns, terms = zip(*rows[start : start + postings.MAX_DRAWERS], strict=True)
            segments.add(index, np.array(list(columns), segments.COLUMNS), postings.invert(terms))


def remove_files(index: Index, paths: Iterable[str], *, keeping: Iterable[str] = ()) -> None:
    """Removes the files' mirrored sources, except those with the keys in `keeping`."""
    sql = "SELECT key FROM sources WHERE origin = ? AND NOT revision"
    remove(index, {key for path in paths for key in index.column(sql, path)}.difference(keeping))


def remove(index: Index, keys: Iterable[str]) -> None:
    gone = []
    with index.change():
        for key in keys:
            for source_id in index.column("DELETE FROM sources WHERE key = ? RETURNING id", key):
                index.run("DELETE FROM labels WHERE source = ?", source_id)
                gone += index.run(
                    "DELETE FROM drawers WHERE source = ? RETURNING row, slot", source_id
                )
        if gone:
            rows, slots = zip(*gone, strict=True)
            segments.mark_dead(index, rows)
            vectors.release(index, slots)


def _id_of(index: Index, key: str) -> int | None:
    source_id: int | None = index.value("SELECT id FROM sources WHERE key = ?", key)
    return source_id


def _save_source(index: Index, source_id: int | None, source: Source) -> int:
    document = source.document
    about = json.dumps([document.aliases, document.tags, document.properties], ensure_ascii=False)
    saved: int = index.value(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET drawers = drawers + excluded.drawers, revision = excluded.revision RETURNING id",
        source_id,
        source.key,
        source.origin,
        document.kind,
        document.agent,
        source.wing,
        source.room,
        document.title,
        document.date,
        len(document.drawers),
        about,
        source.revision,
    )
    index.run_each(
        "INSERT OR IGNORE INTO labels VALUES (?, ?, ?)",
        ((saved, *it) for it in labels.of(document)),
    )
    return saved


def _insert_drawers(index: Index, source_id: int, analyzed: Analyzed) -> Iterator[tuple[int, ...]]:
    """Yields each drawer's `segments.COLUMNS`."""
    source, document = analyzed.source, analyzed.source.document
    ids = drawer_ids(
        source,
        lambda it: source.continues and bool(index.run("SELECT 1 FROM drawers WHERE id = ?", it)),
    )
    first_row = index.advance("rows", len(document.drawers)) - len(document.drawers) + 1
    for row, (drawer, drawer_id, terms, digest) in enumerate(
        zip(document.drawers, ids, analyzed.terms, analyzed.digests, strict=True), first_row
    ):
        slot = vectors.claim(index, digest)
        index.run(
            "INSERT INTO drawers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row,
            drawer_id,
            source_id,
            slot,
            drawer.heading,
            drawer.line_start,
            drawer.line_end,
            drawer.turn,
            drawer.speaker,
            drawer.date,
            drawer.page,
            drawer.aside,
            drawer.text,
        )
        day, speaker = (
            dates.day_number(drawer.date or document.date),
            labels.speaker_code(drawer.speaker),
        )
        asks = drawer.turn is not None and any(mark in drawer.text for mark in "?？؟")
        yield (
            row,
            drawer_id,
            source_id,
            slot,
            day,
            speaker,
            min(len(terms), 0xFFFF),
            asks,
            drawer.aside,
        )
