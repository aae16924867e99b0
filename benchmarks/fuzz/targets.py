"""Each target takes any bytes, and fails if a parser crashes or breaks what it promises."""

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.fuzz import seeds
from recall.errors import UnreadableError, UsageError
from recall.ingest import additions, archived, readers
from recall.ingest.chunking import cut_text
from recall.ingest.privacy.scrubbing import Scrubber
from recall.ingest.readers import conversations, markdown
from recall.search import excerpt
from recall.search.query import Query
from recall.store import entries, postings, sources
from recall.store.archive import Archive
from recall.store.index import Index
from recall.text import dates, markup, relative_dates
from recall.types import Drawer, Source

_IN_MEMORY = Path(":memory:")
_SCRATCH = tempfile.TemporaryDirectory()
_ODD_VALUES = [
    *("null", "true", "-1", "0", "1.5", "1e999", "-1e18", "9" * 30, "[]", "{}", "[[]]", "[null]"),
    *('""', '" "', '"\\ud83d"', '"a\\u0000b"', '"nan"', '"0001-01-01T00:00+23:00"', '{"a":{}}'),
]


def chunker(data: bytes) -> None:
    text = _text(data) * (1 + len(data) % 8)
    drawers = cut_text(text)
    _check_lines(text, drawers)
    if ";base64," not in text:
        assert "".join("".join(it.text for it in drawers).split()) == "".join(text.split())


def note(data: bytes) -> None:
    text = Scrubber()(_text(data))
    assert text.count("\n") == _text(data).count("\n")
    document = markdown.read_markdown(text, "note", [])
    _check_lines(text, list(document.drawers))
    _index(Source("key", "origin", "wing", "room", document))


def transcript(data: bytes) -> None:
    """What a reader yields, the archive and then the index must take, or it would jam them."""
    path = Path(_SCRATCH.name, "file.jsonl")
    path.write_bytes(data)
    file = readers.File(path, path.name, Scrubber())
    with suppress(UnreadableError), closing(Archive(_IN_MEMORY)) as archive:
        archive.create()
        reader = next((it for it in conversations.READERS if it.recognises(file)), None)
        for item in reader.read(file) if reader else ():
            assert isinstance(item, readers.Transcript)
            entry = entries.Entry(item.key, "origin", "wing", item.room or "room", item.title)
            entry = replace(entry, turns=item.turns, agent=item.agent, folder=item.folder)
            entries.merge(archive, additions.scrubbed(entry, Scrubber()))
            if found := entries.load(archive, item.key):
                _index(archived.source_of(found[1], found[0]))
            assert "\0" not in (item.folder or "")
    json.dumps([file.memo, file.warnings], ensure_ascii=False).encode()


def layout(data: bytes) -> None:
    """A sound transcript with odd values in a few places, which bytes alone seldom arrive at."""
    choices, samples = iter(data[:9].ljust(1)), [*seeds.LOGS, *seeds.EXPORTS]
    sample = samples[next(choices) % len(samples)]
    records = json.loads(json.dumps(sample))
    for place, value in zip(choices, choices, strict=False):
        places = list(_places(records))
        holder, key = places[place % len(places)]
        holder[key] = f"<{value % len(_ODD_VALUES)}>"
    text = _written(records, is_log=sample in seeds.LOGS)
    for number, odd in enumerate(_ODD_VALUES):
        text = text.replace(f'"<{number}>"', odd)
    transcript(text.encode())


def query(data: bytes) -> None:
    asked, _, text = _text(data).partition("\n")
    with suppress(UsageError):
        parsed = Query.parse(asked)
        parsed.has_phrases_in(text)
        assert all(0 <= start < end <= len(text) for start, end in excerpt.matches(text, parsed))
        assert excerpt.excerpt(text, parsed, 20).strip("…") in text
        excerpt.best_lines(text, parsed, 2)


def day(data: bytes) -> None:
    text = _text(data)
    try:
        periods, found = [dates.find_period(text)], dates.find_day(text)
    except ValueError as error:
        assert "calendar" in str(error) or "YYYY-MM-DD" in str(error)  # noqa: PT017
        return
    assert bool(dates.day_number(found)) == bool(found)
    periods.append(relative_dates.find_relative_period(text, date(2026, 3, 1)))
    assert all(it.start <= it.end for it in periods if it)


def codec(data: bytes) -> None:
    """Merging segments equals indexing the drawers that survive."""
    parts = [[it.decode("latin-1") for it in part.split(b" ")] for part in data.split(b"\n")]
    keep = [np.array([len(drawer) % 3 != 1 for drawer in part]) for part in parts]
    merged = postings.merge(zip(map(postings.invert, parts), keep, strict=True))
    survivors = [drawer for part in parts for drawer in part if len(drawer) % 3 != 1]
    assert merged == postings.invert(survivors)
    for term, blob in merged:
        counts = [min(255, Counter(drawer)[term]) for drawer in survivors]
        assert postings.decode([blob])[0].tolist() == [it for it in enumerate(counts) if it[1]]


def _text(data: bytes) -> str:
    return markup.storable(data.decode("utf-8", "replace")).replace("\0", "")


def _check_lines(text: str, drawers: list[Drawer]) -> None:
    lines = text.split("\n")
    for drawer in drawers:
        assert drawer.line_start
        assert drawer.line_end == drawer.line_start + drawer.text.count("\n")
        assert drawer.text.strip()
        assert drawer.text in "\n".join(lines[drawer.line_start - 1 : drawer.line_end])


def _index(source: Source) -> None:
    with closing(Index(_IN_MEMORY)) as index:
        index.start(complete=True)
        sources.write(index, [sources.analyze(source)])


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    keys = value if isinstance(value, dict) else range(len(value) if type(value) is list else 0)
    for key in keys:
        yield value, key
        yield from _places(value[key])


def _written(records: list[Any], *, is_log: bool) -> str:
    return "".join(f"{json.dumps(it)}\n" for it in records) if is_log else json.dumps(records)


def _encoded(texts: list[str]) -> list[bytes]:
    return [text.encode() for text in texts]


_TRANSCRIPTS = [_written(it, is_log=it in seeds.LOGS) for it in (*seeds.LOGS, *seeds.EXPORTS)]
TARGETS: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
    "chunker": (chunker, _encoded(seeds.NOTES)),
    "note": (note, _encoded(seeds.NOTES)),
    "transcript": (transcript, _encoded(_TRANSCRIPTS)),
    "layout": (layout, [bytes([number, 3, 5]) for number in range(len(_TRANSCRIPTS))]),
    "query": (query, _encoded([f"{it}\n{it} in a text" for it in seeds.QUERIES])),
    "day": (day, _encoded(seeds.DATES)),
    "codec": (codec, [b"abc ab aab\nb  cc"]),
}
