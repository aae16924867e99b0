"""Readers turn a file into documents, which are mirrored, or transcripts, which are archived."""

from collections.abc import Iterator
from functools import cache

from recall.errors import UnreadableError
from recall.ingest.readers import conversations, documents, markdown, plain
from recall.ingest.readers.protocol import UNKNOWN_LAYOUT, File, Reader, Transcript
from recall.records import Document

__all__ = ["File", "Reader", "Transcript", "read"]

_BUILT_IN: list[Reader] = [*conversations.READERS, *documents.READERS, markdown, plain]


def reader_for(file: File) -> Reader:
    for reader in _readers():
        if reader.recognises(file):
            return reader
    if file.path.name.lower().endswith((".json", ".jsonl", ".jsonl.zst", ".zip")):
        raise UnreadableError(UNKNOWN_LAYOUT)
    raise UnreadableError("not a supported type of file")


def read(file: File) -> Iterator[Document | Transcript]:
    return iter(reader_for(file).read(file))


def is_built_in(reader: Reader) -> bool:
    return reader in _BUILT_IN


@cache
def _readers() -> list[Reader]:
    """The first to recognise a file reads it. Plug-ins come first, so that one can replace ours."""
    from importlib.metadata import entry_points

    plugins = [entry.load() for entry in entry_points(group="recall.readers")]
    return [*plugins, *_BUILT_IN]
