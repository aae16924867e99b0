"""Agents' transcripts and chat exports."""

from recall.ingest.readers.protocol import Reader

READERS: list[Reader] = []
