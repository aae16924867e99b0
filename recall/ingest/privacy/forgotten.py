"""Recognising what was forgotten, from hashes alone.

A source is known by its key, its file and its wing. A drawer is known by its sentences, within
its source, so that it stays out however later edits move the cuts.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from recall.records import TRAIL_SEPARATOR, Drawer, Source
from recall.store.marks import Mark
from recall.store.sources import fingerprint

WHOLE = 0  # the `sentence` of a mark that covers all of its subject
_SENTENCES = re.compile(r"(\n|(?<=[.!?])[ \t]+|(?<=[。！？]))")
_TELLING = 20  # a shorter sentence goes only if it is all there is, or beside another that goes


def subject(kind: str, name: str) -> int:
    """`kind` is "key", "origin", "wing" or "drawer"."""
    return fingerprint(f"{kind}\0{name.casefold() if kind == 'wing' else name}".encode())


def sentence_hashes(text: str) -> set[int]:
    return set(map(_sentence_hash, _SENTENCES.split(text))) - {WHOLE}


class Forgotten:
    def __init__(self, marks: Iterable[Mark]) -> None:
        self._sentences: dict[int, set[int]] = {}
        for mark in marks:
            self._sentences.setdefault(mark.subject, set()).add(mark.sentence)

    def of(self, key: str, origin: str, wing: str) -> set[int]:
        """The hashes of what is forgotten of a source; `WHOLE` is among them if all of it is."""
        if not self._sentences:
            return set()
        subjects = [subject("key", key), subject("wing", wing)]
        subjects += (subject("origin", str(it)) for it in (origin, *Path(origin).parents))
        return set().union(*(self._sentences.get(it, ()) for it in subjects))

    def applied_to(self, source: Source) -> Source | None:
        hashes = self.of(source.key, source.origin, source.wing)
        if not hashes or WHOLE in hashes:
            return None if hashes else source
        document = source.document
        return replace(
            source,
            document=replace(
                document,
                title=without(document.title, hashes),
                drawers=list(_drawers_without(document.drawers, hashes)),
                properties={
                    key: [it for it in values if without(f"{key}: {it}", hashes) == f"{key}: {it}"]
                    for key, values in document.properties.items()
                },
            ),
        )


def without(text: str, hashes: set[int]) -> str:
    """The text without those sentences, but with all its lines."""
    parts = _SENTENCES.split(text)
    worded = [(at, it) for at, it in enumerate(map(_sentence_hash, parts)) if it != WHOLE]
    gone = [it in hashes for _, it in worded]
    for number, (at, _) in enumerate(worded):
        beside = gone[max(0, number - 1) : number] + gone[number + 1 : number + 2]
        if gone[number] and (len(parts[at]) >= _TELLING or any(beside) or not beside):
            parts[at] = ""
    return "".join(parts)


def _drawers_without(drawers: Iterable[Drawer], hashes: set[int]) -> Iterator[Drawer]:
    for drawer in drawers:
        trail = (without(heading, hashes) for heading in drawer.heading.split(TRAIL_SEPARATOR))
        drawer = replace(drawer, heading=TRAIL_SEPARATOR.join(filter(None, trail)))
        rest = without(drawer.text, hashes)
        if rest == drawer.text:
            yield drawer
        elif sentence_hashes(rest):
            first = drawer.line_start and drawer.line_start + rest.count(
                "\n", 0, len(rest) - len(rest.lstrip())
            )
            last = first and first + rest.strip().count("\n")
            yield replace(drawer, text=rest.strip(), line_start=first, line_end=last)


def _sentence_hash(sentence: str) -> int:
    words = re.findall(r"[^\W_]+", sentence.casefold()) or re.findall(r"[^\x00-\x7f\s]", sentence)
    return fingerprint(" ".join(words).encode()) if words else WHOLE
