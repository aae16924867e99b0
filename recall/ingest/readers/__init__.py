"""Readers turn a file into documents, which are mirrored, or transcripts, which are archived."""

from collections.abc import Iterator
from functools import cache

from recall.errors import UnreadableError
from recall.ingest.readers.protocol import UNKNOWN_LAYOUT, File, Reader, Transcript
from recall.types import Document

__all__ = ["File", "Reader", "Transcript", "read"]


def reader_for(file: File) -> Reader:
    for reader in _readers():
        if reader.recognises(file):
            return reader
    if file.path.name.lower().endswith((".json", ".jsonl", ".jsonl.zst", ".zip")):
        raise UnreadableError(UNKNOWN_LAYOUT)
    raise UnreadableError("not a supported type of file")


def read(file: File) -> Iterator[Document | Transcript]:
    return iter(reader_for(file).read(file))


def parse_markdown(text: str) -> Document:
    """For a text that comes from no file."""
    from recall.ingest.readers.markdown import read_markdown

    return read_markdown(text, "", [])


def is_built_in(reader: Reader) -> bool:
    return reader in _built_in()


@cache
def _readers() -> list[Reader]:
    """The first to recognise a file reads it. Plug-ins come first, so that one can replace ours."""
    from importlib.metadata import entry_points

    return [*(entry.load() for entry in entry_points(group="recall.readers")), *_built_in()]


@cache
def _built_in() -> list[Reader]:
    """Imported late, since a search seldom reads a file."""
    from recall.ingest.readers import conversations, documents, markdown, plain

    return [*conversations.READERS, *documents.READERS, markdown, plain]
