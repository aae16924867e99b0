"""What a reader is given, and what it gives back."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import webencodings

from recall.errors import UnreadableError
from recall.text import markup
from recall.types import Document, Turn

MAX_BYTES = 50_000_000  # of a file that is read whole, and of a line of one that is not
MAX_LINES = 1_000_000  # each can become a drawer, which costs far more memory than its bytes
HEAD_BYTES = 65_536
UNKNOWN_LAYOUT = "not a known transcript or export layout"
_STRAY_NULLS = 0.02  # of the characters; in UTF-16 the spaces alone would make more


@dataclass(frozen=True, slots=True)
class Transcript:
    """Some or all of a conversation's turns. The archive adds them to those it has under `key`.

    Every turn needs an `id` that is unique in the conversation and the same at each reading: a
    known id updates its turn, and any other is appended. No turn is ever removed.
    """

    key: str  # the conversation's own id, the same in every file and on every machine
    agent: str
    turns: Sequence[Turn]
    title: str = ""
    folder: str | None = None  # where the agent worked, which names the wing
    room: str | None = None  # by default, the agent
    parent: str | None = None  # the key of the conversation that it forks, continues or works for
    subagent: bool = False  # its "user" is the parent's agent, not the person


@dataclass
class File:
    """A file to read. `offset` and `memo` are where the last reading of a growing log left off."""

    path: Path
    relative: str  # to its root, with forward slashes
    scrub: Callable[[str], str] = str  # takes out secrets and private spans; keeps every line
    offset: int = 0
    memo: dict[str, Any] = field(default_factory=dict)  # the reader's own; JSON, and small
    warnings: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def stem(self) -> str:
        """`relative` without the suffix."""
        return self.relative.removesuffix(self.path.suffix)

    @cached_property
    def head(self) -> bytes:
        """Enough of its start to tell its format by."""
        with self.path.open("rb") as stream:
            return stream.read(HEAD_BYTES)

    def data(self) -> bytes:
        if len(self.head) < HEAD_BYTES:
            return self.head
        if self.path.stat().st_size > MAX_BYTES:
            raise UnreadableError(f"larger than {MAX_BYTES // 1_000_000} MB")
        return self.path.read_bytes()

    def decoded(self) -> str:
        """Its text as it is, for formats such as JSON whose parts are scrubbed after parsing."""
        data = self.data()
        text, _ = webencodings.decode(data, "utf-8")
        undecodable = text.count("\ufffd") > data.count("\ufffd".encode())
        if "\0" in text:
            text = text.rstrip("\0")  # as a crash leaves them
            if undecodable or text.count("\0") > _STRAY_NULLS * len(text):
                raise UnreadableError("not text, or UTF-16 without a byte-order mark")
            self.warn("its null characters were left out")
            text = text.replace("\0", "")
        if undecodable:
            self.warn("not UTF-8: the bytes that do not decode were replaced")
        return markup.storable(text)

    def text(self) -> str:
        text = self.decoded()
        if text.count("\n") > MAX_LINES:
            raise UnreadableError(f"longer than {MAX_LINES:,} lines")
        return self.scrub(text)

    def json_lines(self) -> Iterator[Any]:
        """The records after `offset`, which moves past them. Half a last line waits for its end."""
        with self.path.open("rb") as stream:
            stream.seek(self.offset)
            while line := stream.readline(MAX_BYTES):
                try:
                    yield json.loads(line.decode("utf-8-sig", "replace"))
                except (ValueError, RecursionError):
                    if len(line) == MAX_BYTES:
                        self.warn(f"lines longer than {MAX_BYTES // 1_000_000} MB were left out")
                    elif not line.endswith(b"\n"):
                        return
                    elif line.strip():
                        self.warn("lines that are not JSON were left out")
                self.offset += len(line)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


class Reader(Protocol):
    """An object or a module. Name yours in the entry-point group `recall.readers`."""

    def recognises(self, file: File) -> bool:
        """Quickly, from the file's name and `head`."""

    def read(self, file: File) -> Iterable[Document | Transcript]:
        """Raises `UnreadableError`, with the reason, for a file that it cannot read."""
