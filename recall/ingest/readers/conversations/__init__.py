"""Agents' transcripts and chat exports."""

from recall.ingest.readers.conversations import (
    chat_exports,
    claude_code,
    codex,
    gemini,
    side_files,
    slack,
)
from recall.ingest.readers.protocol import Reader

READERS: list[Reader] = [claude_code, codex, gemini, chat_exports, slack, side_files]
