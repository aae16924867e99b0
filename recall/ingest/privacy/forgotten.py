"""Recognising what was forgotten, from hashes alone.

A source is known by its key, its file and its wing. A drawer is known by each run of a few words
in it, within its source, so that it stays out however later edits move the cuts.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from recall.ingest.chunking import line_starts
from recall.records import TRAIL_SEPARATOR, Document, Drawer, Source
from recall.store.marks import Mark
from recall.store.sources import fingerprint

WHOLE = 0  # the `words` of a mark that covers all of its subject
_RUN = 5
# In scripts without spaces each character is a word, as is an emoji.
_WORD = re.compile(
    r"[^\W_\u0e00-\u0eff\u2e80-\u9fff]+|[\u0e00-\u0eff\u3040-\u9fff\U0001f000-\U0001faff]"
)
_TRAILING = re.compile(r"[^\w\s]*")
_LABEL = "label"


def subject(kind: str, name: object) -> int:
    """`kind` is "key", "origin", "content", "wing" or "drawer"."""
    return fingerprint(f"{kind}\0{str(name).casefold() if kind == 'wing' else name}".encode())


def voice(speaker: str | None, time: str | None) -> str:
    """Keeps a forgotten turn from taking the same words out of other turns."""
    return f"{speaker} {time}" if speaker else ""


def hashes_of(drawer: Drawer) -> set[int]:
    scope, words = voice(drawer.speaker, drawer.date), _WORD.findall(drawer.text)
    runs = {
        _hash(scope, words[at : at + _RUN]) for at in range(max(1, len(words) - _RUN + 1)) if words
    }
    # A line of it may also be a heading, the title or a property, which other drawers repeat.
    lines = (
        _WORD.findall(part)
        for line in drawer.text.split("\n")
        for part in (line, line.partition(":")[2])
    )
    return runs | {_hash(_LABEL, line) for line in lines if line}


class Forgotten:
    def __init__(self, marks: Iterable[Mark]) -> None:
        self._words: dict[int, set[int]] = {}
        for mark in marks:
            self._words.setdefault(mark.subject, set()).add(mark.words)

    def of(self, key: str, origin: str, wing: str, digest: int | None = None) -> set[int]:
        """The hashes of what is forgotten of a source; `WHOLE` is among them if all of it is."""
        if not self._words:
            return set()
        subjects = [subject("key", key), subject("wing", wing), subject("content", digest)]
        subjects += (subject("origin", it) for it in (origin, *Path(origin).parents))
        return set().union(*(self._words.get(it, ()) for it in subjects))

    def applied_to(self, source: Source) -> Source | None:
        hashes = self.of(source.key, source.origin, source.wing)
        if not hashes or WHOLE in hashes:
            return None if hashes else source
        return replace(source, document=document_without(source.document, hashes))


def document_without(document: Document, hashes: set[int]) -> Document:
    return replace(
        document,
        title=" ".join(labels_without([document.title], hashes)),
        drawers=list(_drawers_without(document.drawers, hashes)),
        properties={key: labels_without(it, hashes) for key, it in document.properties.items()},
    )


def without(text: str, hashes: set[int], scope: str = "") -> str:
    """The text without those runs of words and the punctuation on them, but with all its lines."""
    found = list(_WORD.finditer(text))
    words, gone = [it[0] for it in found], set[int]()
    # A drawer of fewer words than a run is recognised where it is all of a line.
    lines = groupby(range(len(words)), _line_numbers(text, found).__getitem__)
    runs = [range(at, min(at + _RUN, len(words))) for at in range(max(1, len(words) - _RUN + 1))]
    for run in (*runs, *(list(line) for _, line in lines)):
        if _hash(scope, [words[at] for at in run]) in hashes:
            gone.update(run)
    kept, done = [], 0
    for is_gone, stretch in groupby(range(len(words)), gone.__contains__):
        if is_gone:
            places = list(stretch)
            start = found[places[0]].start()
            end = found[places[-1]].end()
            end += len(_TRAILING.findall(text, end, end + 20)[0])
            kept += [text[done:start].rstrip("#*_`[(\"'> \t-"), "\n" * text.count("\n", start, end)]
            done = end
    return "".join([*kept, text[done:]])


def labels_without(labels: Iterable[str], hashes: set[int]) -> list[str]:
    return [it for it in labels if _hash(_LABEL, _WORD.findall(it)) not in hashes]


def _drawers_without(drawers: Iterable[Drawer], hashes: set[int]) -> Iterator[Drawer]:
    for drawer in drawers:
        trail = labels_without(drawer.heading.split(TRAIL_SEPARATOR), hashes)
        drawer = replace(drawer, heading=TRAIL_SEPARATOR.join(trail))
        rest = without(drawer.text, hashes, voice(drawer.speaker, drawer.date))
        if rest == drawer.text:
            yield drawer
        elif _WORD.search(rest):
            blank_lines = rest.count("\n", 0, len(rest) - len(rest.lstrip()))
            first = drawer.line_start and drawer.line_start + blank_lines
            last = first and first + rest.strip().count("\n")
            yield replace(drawer, text=rest.strip(), line_start=first, line_end=last)


def _line_numbers(text: str, words: Sequence[re.Match[str]]) -> list[int]:
    starts = line_starts(text)
    return [bisect_right(starts, word.start()) for word in words]


def _hash(scope: str, words: Sequence[str]) -> int:
    return fingerprint(" ".join([scope, *words]).casefold().encode())
