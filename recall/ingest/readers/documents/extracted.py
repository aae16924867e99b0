"""Text that was taken out of a file: it has yet to be scrubbed, and has no lines on disk."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.chunking import cut_sections
from recall.ingest.readers.documents import headed
from recall.ingest.readers.properties import Properties
from recall.ingest.readers.protocol import File
from recall.text import markup
from recall.types import Document, Drawer


def scrubbed(file: File, parts: Iterable[str]) -> list[str]:
    """Scrubs the parts as one text, since a secret or a private span may run across several."""
    texts = [markup.storable(part).replace("\0", "") for part in parts]
    lines = iter(file.scrub("\n".join(texts)).split("\n"))
    return ["\n".join(islice(lines, text.count("\n") + 1)) for text in texts]


def properties(file: File, fields: Iterable[tuple[str, str]]) -> Properties:
    # With its name, by which a password may be known.
    lines = (scrubbed(file, [f"{name.replace(':', '-')}: {value}"])[0] for name, value in fields)
    return headed.collect([line.partition(":")[::2] for line in lines])


def unnumbered(drawers: Iterable[Drawer], page: int | None = None) -> list[Drawer]:
    return [replace(it, line_start=None, line_end=None, page=page) for it in drawers]


def json_object(file: File, what: str) -> dict[str, Any]:
    try:
        value = json.loads(file.decoded().strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"a damaged {what}: {error}") from None
    if not isinstance(value, dict):
        raise UnreadableError(f"a damaged {what}: not a JSON object")
    return value


class Paragraphs:
    """Gathers the text that a parser meets, piece by piece."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._levels: list[int | None] = []
        self._pieces: list[str] = []

    def write(self, piece: str) -> None:
        if self._pieces or piece.strip():
            self._pieces.append(piece)

    def separate(self, mark: str) -> None:
        """Writes the mark unless the paragraph is still empty."""
        if self._pieces:
            self._pieces.append(mark)

    def end(self, level: int | None = None) -> None:
        """Ends the paragraph, which is a heading if it has a level."""
        if self._pieces:
            self._texts.append("".join(self._pieces).strip())
            self._levels.append(level)
            self._pieces = []

    def note(self, file: File, fields: Sequence[tuple[str, str]]) -> Document:
        self.end()
        texts = scrubbed(file, self._texts)
        starts = list(accumulate((len(text) + 2 for text in texts), initial=0))
        headings = [
            headed.Heading(level, start, start + len(text), " ".join(text.split()))
            for text, level, start in zip(texts, self._levels, starts, strict=False)
            if level is not None and text.strip()
        ]
        whole = "\n\n".join(texts)
        drawers = unnumbered(cut_sections(whole, headed.sections(whole, headings), [starts]))
        return headed.note(file, drawers, properties(file, fields), headed.sole_heading(headings))
