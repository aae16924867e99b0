"""The items of a JSON array of any length, one at a time."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

import webencodings

from recall.errors import UnreadableError

MAX_ITEM_BYTES = 100_000_000
_CHUNK_BYTES = 65_536
_NESTING = {"start_array": 1, "start_map": 1, "end_array": -1, "end_map": -1}
# Chat services cut text in the middle of an emoji, and half of one would stop the parser.
_HALF_PAIR = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))", re.IGNORECASE)


def items(stream: IO[bytes], name: str) -> Iterator[Any]:
    """Built from bare events, since `ijson.items` needs memory in the square of the depth."""
    import ijson

    source = _Source(stream, name)
    events = source.events()
    if next(events)[0] != "start_array":
        raise UnreadableError(f"{name} is not a JSON array")
    builder, depth = ijson.ObjectBuilder(), 0
    for event, value in events:
        depth += _NESTING.get(event, 0)
        if depth < 0:
            return
        builder.event(event, value)
        if not depth:
            yield builder.value
            builder, source.item_bytes = ijson.ObjectBuilder(), 0


def of_each(streams: Iterable[tuple[str, IO[bytes]]]) -> Iterator[tuple[str, Any]]:
    """Each item with its file's name. A damaged file is reported after the others are read."""
    damage = None
    for name, stream in streams:
        try:
            yield from ((name, item) for item in items(stream, name))
        except UnreadableError as error:
            damage = damage or error
    if damage:
        raise damage


@dataclass
class _Source:
    stream: IO[bytes]
    name: str
    item_bytes: int = 0

    def events(self) -> Iterator[tuple[str, Any]]:
        """All that precede the damage, if any. The caller stops at the end of a whole array."""
        import ijson

        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events)
        with suppress(ijson.JSONError):
            for text in self._texts():
                parser.send(_HALF_PAIR.sub(lambda it: "?" if it[1] else it[0], text).encode())
                yield from events
                events.clear()
        yield from events
        raise UnreadableError(f"{self.name} is damaged or truncated JSON")

    def _texts(self) -> Iterator[str]:
        """Each stops at a quote, which keeps escapes whole and has a long string scanned once."""
        held: list[str] = []
        for chunk in webencodings.iter_decode(iter(self._read, b""), "utf-8")[0]:
            before, quote, after = chunk.rpartition('"')
            if quote:
                yield "".join([*held, before, quote])
                held.clear()
            held.append(after)
        yield "".join([*held, " "])

    def _read(self) -> bytes:
        self.item_bytes += _CHUNK_BYTES
        if self.item_bytes > MAX_ITEM_BYTES:
            raise UnreadableError(f"{self.name} has an item over {MAX_ITEM_BYTES // 1_000_000} MB")
        return self.stream.read(_CHUNK_BYTES)
