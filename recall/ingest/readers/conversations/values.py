"""Texts and times out of records whose layout nobody has promised."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from recall.ingest.readers.protocol import File
from recall.text.markup import storable

Record = dict[str, Any]

_TEXT_BLOCKS = (None, "text", "Text", "input_text", "output_text")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x00")
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)
_MAX_SECONDS = 1e11  # the year 5138: a larger time is in milliseconds


def string(value: Any) -> str:
    """A name, id or title. Anything but a string or a whole number counts as absent."""
    return storable(str(value)).replace("\0", "") if isinstance(value, str | int) else ""


def identifier(value: Any) -> str:
    """An id that a record cannot do without."""
    if not string(value):
        raise ValueError("no id")
    return string(value)


def texts(content: Any) -> Iterator[str]:
    """The words in a string, a block or a list of either, without images and reasoning."""
    match content:
        case str() if text := _TERMINAL_CODES.sub("", storable(content)).strip():
            yield text
        case list():
            for block in content:
                yield from texts(block)
        case {"text": text} if content.get("type") in _TEXT_BLOCKS and not content.get("thought"):
            yield from texts(text)


def text_of(content: Any) -> str:
    return "\n\n".join(texts(content))


def time_of(value: Any) -> datetime | None:
    """From ISO 8601, taken as UTC if it names no zone, or from seconds since 1970."""
    try:
        if not isinstance(value, str):
            count = float(value)
            return datetime.fromtimestamp(count if count < _MAX_SECONDS else count / 1000, UTC)
        time = datetime.fromisoformat(value)
    except (OSError, OverflowError, TypeError, ValueError):
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def branch(leaf: Any, parents: Mapping[Any, Any]) -> list[Any]:
    """The path down a tree of messages to `leaf`, as far back as a cycle or a missing node."""
    path: dict[Any, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


class Skipped:
    """Counts the records that could not be used, to warn of them once."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def unknown(self, kind: Any) -> None:
        self._counts[f'of unknown type "{string(kind)[:40]}"'] += 1

    @contextmanager
    def if_malformed(self) -> Iterator[None]:
        """Lets code assume a record's layout: one that breaks it is lost alone."""
        try:
            yield
        except _MALFORMED:
            self._counts["malformed"] += 1

    def report(self, file: File) -> None:
        if self._counts:
            commonest = ", ".join(f"{count} {why}" for why, count in self._counts.most_common(5))
            file.warn(file.scrub(f"records left out: {commonest}"))
