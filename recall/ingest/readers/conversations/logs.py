"""What the readers of agents' growing logs have in common."""

import codecs
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.readers.conversations import packing
from recall.ingest.readers.conversations.tools import Tools
from recall.ingest.readers.conversations.values import Record, Skipped, string
from recall.ingest.readers.protocol import File, Transcript
from recall.types import Turn


class Log(ABC):
    """One reading of a log.

    What a record yields may depend only on the record and on `memo`, never on later lines. That
    is why a log gives the same turns however many readings it takes.
    """

    agent: str

    def __init__(self, file: File) -> None:
        if not file.offset:
            file.memo.clear()
        self.file = file
        self.memo = file.memo
        self.tools = Tools(file.scrub, self.memo.setdefault("withheld", []))
        self.skipped = Skipped()
        self._turns: dict[str, dict[str | None, Turn]] = {}

    @abstractmethod
    def take(self, record: Record) -> None:
        """Passes the record's turns to `add`, and notes "key", "title" and "folder" in `memo`."""

    @property
    def key(self) -> str:
        return self.memo.get("key") or self.file.path.name.partition(".")[0]

    def add(self, turns: Iterable[Turn], key: str | None = None) -> None:
        key = key or self.key
        for turn in turns:
            if turn.speaker == "user" and self._lineage(key)[1]:
                turn = replace(turn, speaker="parent")  # an agent wrote it, not the person
            self._turns.setdefault(key, {})[turn.id] = turn

    def withdraw(self, turns: Iterable[Turn]) -> None:
        for turn in turns:
            self._turns[self.key].pop(turn.id, None)

    def note_first(self, name: str, value: Any) -> None:
        if name not in self.memo and string(value):
            self.memo[name] = string(value)

    def note_parent(self, key: str, parent: Any, *, subagent: bool = False) -> None:
        parent = None if string(parent) in ("", key) else string(parent)
        if parent or subagent:
            self.memo.setdefault("parents", {}).setdefault(key, [parent, subagent])

    def retitle(self, title: Any) -> None:
        self.memo["title"] = self.file.scrub(string(title))  # the memo is stored as it is

    def read(self, records: Iterable[Any]) -> Iterator[Transcript]:
        title = self.memo.get("title")
        try:
            for record in records:
                self.memo["records"] = self.memo.get("records", 0) + 1
                with self.skipped.if_malformed():
                    self.take(record)
        except UnreadableError:
            yield from self._transcripts()
            raise
        if "key" in self.memo and self.memo.get("title") != title:
            self._turns.setdefault(self.key, {})
        yield from self._transcripts()

    def _lineage(self, key: str) -> tuple[str | None, bool]:
        parent, subagent = self.memo.get("parents", {}).get(key, (None, False))
        return parent, subagent

    def _transcripts(self) -> Iterator[Transcript]:
        self.skipped.report(self.file)
        for key, turns in self._turns.items():
            title = self.memo.get("title", "") if key == self.key else ""
            parent, subagent = self._lineage(key)
            folder, said = self.memo.get("folder"), list(turns.values())
            yield Transcript(key, self.agent, said, title, folder, None, parent, subagent)


def new_records(file: File) -> Iterator[Any]:
    """The lines after `offset`. A compressed log does not grow, and is read whole."""
    if file.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UnreadableError("a transcript in UTF-16: save it as UTF-8")
    return _compressed_records(file) if packing.is_zstd(file.head) else file.json_lines()


def _compressed_records(file: File) -> Iterator[Any]:
    for line in filter(bytes.strip, packing.zstd_lines(file.path)):
        try:
            yield json.loads(line.decode("utf-8-sig", "replace"))
        except (RecursionError, ValueError):
            file.warn("lines that are not JSON were left out")
