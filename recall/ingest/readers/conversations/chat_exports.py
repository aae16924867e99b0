"""ChatGPT's and Claude.ai's exports: both are a zip with an array called `conversations.json`."""

import re
from collections.abc import Iterator
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.readers.conversations import arrays, chatgpt, claude_ai, packing, sniffing
from recall.ingest.readers.conversations.tools import Tools
from recall.ingest.readers.conversations.values import Skipped
from recall.ingest.readers.protocol import UNKNOWN_LAYOUT, File, Transcript

_MEMBER = re.compile(r"(?:^|/)conversations(?:-\d+)?\.json$", re.IGNORECASE)


def recognises(file: File) -> bool:
    return any(map(_MEMBER.search, sniffing.members(file))) or any(
        "chat_messages" in item or ("mapping" in item and item.keys() & chatgpt.TELLING_FIELDS)
        for item in sniffing.first_items(file)
    )


def read(file: File) -> Iterator[Transcript]:
    skipped = Skipped()
    met = understood = 0
    try:
        for conversation in _conversations(file):
            met += 1
            transcript = None
            with skipped.if_malformed():
                service = chatgpt if "mapping" in conversation else claude_ai
                transcript = service.transcript(conversation, Tools(file.scrub), skipped)
                understood += 1
            if transcript and transcript.turns:
                yield transcript
    finally:
        skipped.report(file)
    if met and not understood:
        raise UnreadableError(UNKNOWN_LAYOUT)


def _conversations(file: File) -> Iterator[Any]:
    if names := sorted(filter(_MEMBER.search, sniffing.members(file))):
        with packing.unzipped(file.path) as archive:
            yield from (item for _, item in arrays.of_each(packing.streams(archive, names)))
    else:
        with file.path.open("rb") as stream:
            yield from arrays.items(stream, file.path.name)
