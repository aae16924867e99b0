"""Recognising what was forgotten, from hashes alone.

A source is known by its key, its file and its wing. A drawer is known within its source, by its
words (see `passages`), and by those of its lines that are also a heading, a tag or a property.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path

from recall.ingest.privacy import passages
from recall.ingest.privacy.passages import SEAM, WORD
from recall.store.marks import Mark
from recall.store.sources import fingerprint
from recall.types import TRAIL_SEPARATOR, Document, Drawer, Source

WHOLE = 0  # the `words` of a mark that covers all of its subject
_LABEL = "label"


def subject(kind: str, name: object) -> int:
    """`kind` is "key", "origin", "content", "wing" or "drawer"."""
    return fingerprint(f"{kind}\0{str(name).casefold() if kind == 'wing' else name}".encode())


def voice(speaker: str | None, time: str | None) -> str:
    """Keeps a forgotten turn from taking the same words out of other turns."""
    return f"{speaker} {time}" if speaker else ""


def hashes_of(drawer: Drawer, document: Document) -> set[int]:
    stretches = groupby((it.text for it in document.drawers), drawer.text.__eq__)
    others = ["\n".join(texts) for is_it, texts in stretches if not is_it]
    hashes = passages.hashes_of(drawer.text, others, voice(drawer.speaker, drawer.date))
    # Other drawers repeat its headings, and the whole source has its title, tags and properties.
    labels = [part for line in drawer.text.split("\n") for part in (line, line.partition(":")[2])]
    values = chain(document.tags, document.aliases, *document.properties.values())
    labels += (it for it in values if it in drawer.text and not any(it in text for text in others))
    return hashes | {_label_hash(it) for it in labels if WORD.search(it)} if hashes else hashes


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
        aliases=labels_without(document.aliases, hashes),
        tags=labels_without(document.tags, hashes),
        properties={key: labels_without(it, hashes) for key, it in document.properties.items()},
    )


def labels_without(labels: Iterable[str], hashes: set[int]) -> list[str]:
    return [it for it in labels if _label_hash(it) not in hashes]


def _drawers_without(drawers: Iterable[Drawer], hashes: set[int]) -> Iterator[Drawer]:
    """A turn's, or a whole note's, are read as one text, since the cuts may have moved."""
    for (_, scope), group in groupby(drawers, lambda it: (it.turn, voice(it.speaker, it.date))):
        run = list(group)
        texts = passages.without(SEAM.join(it.text for it in run), hashes, scope).split(SEAM)
        for drawer, rest in zip(run, texts, strict=True):
            trail = labels_without(drawer.heading.split(TRAIL_SEPARATOR), hashes)
            drawer = replace(drawer, heading=TRAIL_SEPARATOR.join(trail))
            if rest == drawer.text:
                yield drawer
            elif WORD.search(rest):
                blank_lines = rest.count("\n", 0, len(rest) - len(rest.lstrip()))
                first = drawer.line_start and drawer.line_start + blank_lines
                last = first and first + rest.strip().count("\n")
                yield replace(drawer, text=rest.strip(), line_start=first, line_end=last)


def _label_hash(label: str) -> int:
    return passages.hash_of(_LABEL, WORD.findall(label))
