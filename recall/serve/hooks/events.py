"""What a hook is told, on its command line and on stdin."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from recall.errors import UsageError
from recall.home import real_path

Moment = Literal["start", "prompt", "end", "compaction"]

_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent"), "prompt"),
    **dict.fromkeys(("Stop", "AfterAgent", "SessionEnd"), "end"),
    **dict.fromkeys(("PreCompact", "PreCompress"), "compaction"),
}
_MOST_BYTES = 32_000_000


@dataclass
class Options:
    """`save` is a transcript, for the process that a hook leaves to archive it."""

    home: str | None = None
    agent: str | None = None
    save: str | None = None
    wings: list[str] = field(default_factory=list)
    read_only: bool = False
    wrong: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, arguments: list[str]) -> Self:
        """It reads on past a mistake, to learn in which home to report that."""
        options, words = cls(), iter(arguments)
        for word in words:
            name, _, value = word.partition("=")
            if word == "--read-only":
                options.read_only = True
            elif name not in ("--home", "--agent", "--save", "--wing") or not (
                value := value or next(words, "")
            ):
                options.wrong.append(name)
            elif name == "--wing":
                options.wings.append(value)
            else:
                setattr(options, name.removeprefix("--"), value)
        return options


@dataclass(frozen=True)
class Event:
    """`moment` is None for an event that is no concern of ours. `cause` is why it came."""

    name: str
    moment: Moment | None
    session: str
    folder: str
    transcript: str
    cause: str
    prompt: str

    @property
    def empties_context(self) -> bool:
        """Gemini's automatic PreCompress only says that it will consider compressing."""
        if self.moment == "compaction":
            return (self.name, self.cause) != ("PreCompress", "auto")
        return self.moment == "start" and self.cause in ("clear", "compact")

    @classmethod
    def of(cls, data: Any) -> Self:
        def text(key: str) -> str:
            value = data.get(key) if isinstance(data, dict) else None
            return value.encode("utf-8", "replace").decode() if isinstance(value, str) else ""

        if not (name := text("hook_event_name")):
            raise UsageError("its input names no hook_event_name.")
        return cls(
            name,
            _MOMENTS.get(name),
            session=text("session_id") or text("transcript_path"),
            folder=text("cwd") or os.getcwd(),
            transcript=(path := text("transcript_path")) and real_path(path),
            cause=text("source") or text("trigger"),
            prompt=text("prompt"),
        )


def read_event(descriptor: int) -> Event:
    """Returns once the object is whole, since some hosts never close the stream."""
    data = b""
    while len(data) < _MOST_BYTES and (chunk := os.read(descriptor, 1 << 20)):
        data += chunk
        if chunk.rstrip(b"\0 \t\r\n").endswith(b"}"):
            with suppress(json.JSONDecodeError):
                return Event.of(json.loads(data.decode(json.detect_encoding(data), "replace")))
    raise UsageError(f"its input was not a JSON object of at most {_MOST_BYTES // 10**6} MB.")
