"""Readers turn a file into documents, which are mirrored, or transcripts, which are archived."""

from collections.abc import Iterator
from functools import cache

from recall.errors import UnreadableError
from recall.ingest.readers import conversations, documents, markdown, plain
from recall.ingest.readers.protocol import File, Reader, Transcript
from recall.records import Document

__all__ = ["File", "Reader", "Transcript", "read"]


def read(file: File) -> Iterator[Document | Transcript]:
    for reader in _readers():
        if reader.recognises(file):
            return iter(reader.read(file))
    raise UnreadableError("not a supported type of file")


@cache
def _readers() -> list[Reader]:
    """The first to recognise a file reads it. Plug-ins come first, so that one can replace ours."""
    from importlib.metadata import entry_points

    plugins = [entry.load() for entry in entry_points(group="recall.readers")]
    return [*plugins, *conversations.READERS, *documents.READERS, markdown, plain]
