"""Codex CLI's rollouts: bare items after a header, or items and events wrapped in a payload."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from recall.ingest.readers.conversations.injected import own_words
from recall.ingest.readers.conversations.logs import Log, new_records
from recall.ingest.readers.conversations.sniffing import first_lines
from recall.ingest.readers.conversations.values import Record, string, text_of, texts, time_of
from recall.ingest.readers.protocol import File, Transcript
from recall.types import Turn

_WRAPPERS = ("session_meta", "response_item", "event_msg")
_NOISE = (
    *("compacted", "token_count", "turn_context", "world_state"),
    *("compaction", "ghost_snapshot", "reasoning", "web_search_call"),
)
_SPEAKERS = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}
# Codex keeps adding kinds of context, each a block that is one element.
_CONTEXT_BLOCK = re.compile(r"<(\w+)[^<>]*>.*</\1>|</?image[^<>]*>", re.DOTALL)


def recognises(file: File) -> bool:
    return any(
        (record.get("type") in _WRAPPERS and "payload" in record)
        or record.keys() >= {"id", "timestamp", "instructions"}
        or record == {"record_type": "state"}
        for record in first_lines(file)
    )


def read(file: File) -> Iterator[Transcript]:
    return _Rollout(file).read(new_records(file))


class _Rollout(Log):
    agent = "codex"

    def take(self, record: Record) -> None:
        match record:
            case {"type": "session_meta", "payload": header}:
                self._take_header(header)
            case {"ordinal": int(ordinal)} if ordinal < self.memo.get("first_own", 0):
                pass  # a subagent's copy of its parent's history
            case {"type": "event_msg", "payload": event}:
                self._take_event(event, record)
            case {"type": "response_item", "payload": item}:
                self._take_item(item, record)
            case {"type": _}:
                self._take_item(record, record)
            case {"id": _, "timestamp": _}:
                self._take_header(record)
            case _ if "record_type" not in record:
                self.skipped.unknown(None)

    def _take_header(self, header: Record) -> None:
        if "key" not in self.memo:  # a fork repeats its parent's header after its own
            self.note_first("key", header.get("id"))
            self.note_first("folder", header.get("cwd"))
            self.note_first("started", header.get("timestamp"))
            self.memo["first_own"] = int(header.get("subagent_history_start_ordinal") or 0)
            match header:
                case {"source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}}:
                    self.note_parent(self.key, parent, subagent=True)
                case {"parent_thread_id": str(parent)}:
                    self.note_parent(self.key, parent, subagent=True)
                case {"source": {"subagent": _}} | {"subagent_history_start_ordinal": int()}:
                    self.note_parent(self.key, header.get("forked_from_id"), subagent=True)
                case {"forked_from_id": str(parent)}:
                    self.note_parent(self.key, parent)
        else:
            self.note_parent(self.key, header.get("id"))

    def _take_event(self, event: Record, record: Record) -> None:
        """Other events repeat the items, or report progress."""
        if event["type"] == "thread_name_updated":
            self.retitle(event.get("thread_name"))
        message = event["item"] if event["type"] == "item_completed" else event
        if speaker := _SPEAKERS.get(message["type"]):
            self._say(speaker, message.get("message", message.get("content")), record, event=True)

    def _take_item(self, item: Record, record: Record) -> None:
        call, time = string(item.get("call_id")) or self._turn_id(record), self._time(record)
        match item["type"]:
            case "message" if item["role"] == "user":
                blocks = list(texts(item["content"]))
                self._note_folder(blocks)
                self._say("user", [it for it in blocks if not _CONTEXT_BLOCK.fullmatch(it)], record)
            case "message":
                if item["role"] == "assistant":
                    self._say("assistant", item["content"], record)
            case "function_call" | "custom_tool_call" | "local_shell_call":
                name = ".".join(filter(None, (item.get("namespace"), item.get("name", "shell"))))
                arguments = item.get("arguments") or item.get("input") or item.get("action")
                self.add(self.tools.call(call, string(name), _parsed(arguments), time))
            case "function_call_output" | "custom_tool_call_output":
                self.add(self.tools.output(call, _output(item["output"]), time))
            case kind if kind not in _NOISE:
                self.skipped.unknown(kind)

    def _say(self, speaker: str, content: Any, record: Record, *, event: bool = False) -> None:
        """Each message is written as an item and as an event, and the event is the cleaner.

        Whether a file has events shows only when the first one comes. Until then items are used;
        that event then takes over the turn of its twin, and from there on items are ignored.
        """
        has_events = self.memo.setdefault("has_events", [])
        text = own_words(content) if speaker == "user" else text_of(content)
        if not text or (speaker in has_events and not event):
            return
        turn = self._turn_id(record)
        if event and speaker not in has_events:
            has_events.append(speaker)
            if self.memo.get("last_speaker") == speaker:
                turn = self.memo["last_turn"]
        self.memo.update(last_speaker=speaker, last_turn=turn)
        self.add([Turn(speaker, text, self._time(record), turn)])

    def _note_folder(self, blocks: list[str]) -> None:
        """The oldest rollouts name their folder only in the context that they inject."""
        for block in blocks:
            if block.startswith("<environment_context>"):
                folder = re.search(r"(?:<cwd>|Current working directory: )([^<\n]+)", block)
                self.note_first("folder", folder and folder[1])

    def _turn_id(self, record: Record) -> str:
        """With the time, because the files of a reverted thread reuse positions."""
        return string(
            f"{record.get('ordinal', self.memo['records'])}@{record.get('timestamp', '')}"
        )

    def _time(self, record: Record) -> datetime | None:
        return time_of(record.get("timestamp") or self.memo.get("started"))


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value)
    except (TypeError, ValueError):
        return value


def _output(output: Any) -> Any:
    match _parsed(output):
        case {"output": text, "metadata": _} | {"content": text, "success": _}:
            return text
    return output
