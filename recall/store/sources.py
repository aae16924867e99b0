"""Writing sources. A source's text, postings and claims on vectors change in one transaction."""

import json
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import chain

import numpy as np

from recall.records import Source
from recall.store import postings, segments, vectors
from recall.store.index import Index
from recall.text import analyzer, context, dates

TAG, NAME, NAME_REVERSED = "tag", "name", "eman"


@dataclass(frozen=True, slots=True)
class Analyzed:
    """A source with what is derived from each drawer, worked out before the lock is taken."""

    source: Source
    ids: list[int]
    terms: list[list[str]]
    digests: list[bytes]


def analyze(source: Source) -> Analyzed:
    document = source.document
    occurrences: Counter[str] = Counter()
    analyzed = Analyzed(source, [], [], [])
    for position, drawer in enumerate(document.drawers):
        occurrences[drawer.text] += 1
        identity = f"{source.key}\0{occurrences[drawer.text]}\0{drawer.text}"
        model_input = context.model_input(
            document.title, drawer.heading, drawer.speaker, drawer.text
        )
        analyzed.ids.append(fingerprint(identity.encode()))
        analyzed.terms.append(
            analyzer.terms(context.keyword_text(document, drawer, first=not position))
        )
        analyzed.digests.append(vectors.digest_of(model_input))
    return analyzed


def fingerprint(data: bytes) -> int:
    """63 bits, to fit SQLite's signed integers."""
    return int.from_bytes(blake2b(data, digest_size=8).digest()) >> 1


@lru_cache(maxsize=1024)
def speaker_code(speaker: str | None) -> int:
    """Stands for the first word of a name, which is how a question refers to its bearer."""
    words = analyzer.tokens(speaker or "")
    return zlib.crc32(words[0].encode()) if words else 0


def name_form(text: str) -> str:
    """What a title and a query must share for the query to name the source."""
    return " ".join(analyzer.tokens(text))


def tag_form(tag: str) -> str:
    return analyzer.fold(tag).strip().lstrip("#")


def replace(index: Index, batch: Sequence[Analyzed], *, mirrored: bool) -> None:
    """Adds the sources, in place of any with the same keys."""
    with index.change():
        sql = "SELECT id FROM sources WHERE key = ?"
        old_ids = [index.value(sql, analyzed.source.key) for analyzed in batch]
        _remove(index, filter(None, old_ids))
        rows: list[tuple[tuple[int, ...], list[str]]] = []
        # Kept ids first: a new source must not be given one of them.
        for old_id, analyzed in sorted(
            zip(old_ids, batch, strict=True), key=lambda pair: not pair[0]
        ):
            source_id = _insert_source(index, old_id, analyzed.source, mirrored)
            rows += zip(_insert_drawers(index, source_id, analyzed), analyzed.terms, strict=True)
        for start in range(0, len(rows), postings.MAX_DRAWERS):
            columns, terms = zip(*rows[start : start + postings.MAX_DRAWERS], strict=True)
            segments.add(index, np.array(list(columns), segments.COLUMNS), postings.invert(terms))


def remove_files(index: Index, paths: Iterable[str], *, keeping: Iterable[str] = ()) -> None:
    """Removes the sources that came from the files, except those with the keys in `keeping`."""
    keys = set(keeping)
    with index.change():
        sql = "SELECT id, key FROM sources WHERE mirrored AND origin = ?"
        found = chain.from_iterable(index.run(sql, path) for path in paths)
        _remove(index, [source_id for source_id, key in found if key not in keys])


def _remove(index: Index, source_ids: Iterable[int]) -> None:
    gone = []
    for source_id in source_ids:
        index.run("DELETE FROM sources WHERE id = ?", source_id)
        index.run("DELETE FROM labels WHERE source = ?", source_id)
        gone += index.run("DELETE FROM drawers WHERE source = ? RETURNING row, slot", source_id)
    if gone:
        rows, slots = zip(*gone, strict=True)
        segments.mark_dead(index, rows)
        vectors.release(index, slots)


def _insert_source(index: Index, source_id: int | None, source: Source, mirrored: bool) -> int:
    document = source.document
    about = json.dumps([document.aliases, document.tags, document.properties], ensure_ascii=False)
    new_id: int = index.value(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        *(source_id, source.key, source.origin, mirrored, document.kind, source.wing, source.room),
        *(document.title, document.date, len(document.drawers), about),
    )
    index.run_each(
        "INSERT OR IGNORE INTO labels VALUES (?, ?, ?)",
        ((new_id, *label) for label in _labels(source)),
    )
    return new_id


def _labels(source: Source) -> Iterator[tuple[str, str]]:
    document = source.document
    yield from ((TAG, tag_form(tag)) for tag in document.tags)
    for name in filter(None, map(name_form, (document.title, *document.aliases))):
        yield NAME, name
        yield NAME_REVERSED, name[::-1]


def _insert_drawers(index: Index, source_id: int, analyzed: Analyzed) -> Iterator[tuple[int, ...]]:
    """Yields each drawer's `segments.COLUMNS`."""
    document = analyzed.source.document
    first_row = index.advance("rows", len(document.drawers)) - len(document.drawers) + 1
    for row, (drawer, drawer_id, terms, digest) in enumerate(
        zip(document.drawers, analyzed.ids, analyzed.terms, analyzed.digests, strict=True),
        first_row,
    ):
        slot = vectors.claim(index, digest)
        index.run(
            "INSERT INTO drawers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(row, drawer_id, source_id, slot, drawer.heading, drawer.line_start, drawer.line_end),
            *(drawer.turn, drawer.speaker, drawer.date, drawer.text),
        )
        day, speaker = dates.day_number(drawer.date or document.date), speaker_code(drawer.speaker)
        asks = drawer.turn is not None and any(mark in drawer.text for mark in "?？؟")
        yield row, drawer_id, source_id, slot, day, speaker, min(len(terms), 0xFFFF), asks
