"""Source code, and documents other than Markdown and plain text."""

from recall.ingest.readers.protocol import Reader

READERS: list[Reader] = []
