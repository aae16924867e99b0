"""Readers turn a file's bytes into a document."""

from collections.abc import Callable
from dataclasses import replace

import webencodings

from recall.errors import UnreadableError
from recall.ingest.readers.markdown import read_markdown
from recall.ingest.readers.plain import read_plain
from recall.records import Document
from recall.text import markup

READERS: dict[str, Callable[[str, str], Document]] = {
    **dict.fromkeys(("md", "markdown", "mdown", "mdx", "qmd", "rmd"), read_markdown),
    **dict.fromkeys(("txt", "text"), read_plain),
}


def can_read(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return bool(stem) and suffix.lower() in READERS


def read_document(data: bytes, path: str) -> Document:
    """`path` is relative to the file's root, with forward slashes."""
    text, _ = webencodings.decode(data, "utf-8")
    if "\0" in text:
        raise UnreadableError("not text, or UTF-16 without a byte-order mark")
    stem, _, suffix = path.rpartition(".")
    document = READERS[suffix.lower()](markup.storable(text), stem)
    if not document.drawers:
        raise UnreadableError("empty")
    if text.count("\ufffd") > data.count("\ufffd".encode()):
        warning = "not UTF-8: the bytes that do not decode were replaced"
        return replace(document, warnings=[*document.warnings, warning])
    return document
