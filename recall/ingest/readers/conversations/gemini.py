"""Gemini CLI's sessions: one JSON object, or a log of the changes that build it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.readers.conversations.injected import own_words
from recall.ingest.readers.conversations.logs import Log, new_records
from recall.ingest.readers.conversations.sniffing import first_lines
from recall.ingest.readers.conversations.values import Record, identifier, string, text_of, time_of
from recall.ingest.readers.protocol import File, Transcript
from recall.types import Turn

_NOISE = ("info", "warning", "error")


def recognises(file: File) -> bool:
    return any(
        "sessionId" in header
        and ("projectHash" in header or {"startTime", "messages"} <= {*header})
        for header in first_lines(file)[:1]
    )


def read(file: File) -> Iterator[Transcript]:
    if file.suffix != ".jsonl" and "messages" in first_lines(file)[0]:
        return _Session(file).read([_whole_session(file)])
    return _Session(file).read(new_records(file))


def _whole_session(file: File) -> Any:
    if file.path.with_suffix(".jsonl").exists():
        raise UnreadableError("superseded by the .jsonl file of the same name")
    try:
        return json.loads(file.decoded())
    except (RecursionError, ValueError) as error:
        raise UnreadableError(f"damaged or truncated JSON ({error})") from error


class _Session(Log):
    agent = "gemini"

    def __init__(self, file: File) -> None:
        super().__init__(file)
        self._history: dict[str, list[Turn]] = {}

    def take(self, record: Record) -> None:
        match record:
            case {"$rewindTo": message}:
                self._rewind(string(message))
            case {"$patch": _}:
                pass  # it trims what the model is shown; what was said stays archived
            case {"$set": header} | ({"sessionId": _} as header):
                self._take_header(header)
            case {"type": "user" | "gemini"}:
                message = identifier(record["id"])
                self._history[message] = list(self._turns_of(message, record))
                self.add(self._history[message])
            case {"type": kind, "id": message} if kind in _NOISE:
                self._history[string(message)] = []
            case _:
                self.skipped.unknown(record.get("type"))

    def _take_header(self, header: Record) -> None:
        self.note_first("key", header.get("sessionId"))
        if (folder := self.file.path.parent).parent.name == "chats":
            self.note_parent(self.key, folder.name, subagent=True)
        elif header.get("kind") == "subagent":
            self.note_parent(self.key, None, subagent=True)
        if "folder" not in self.memo and "sessionId" in header:
            self.note_first("folder", _project_root(self.file.path, header.get("projectHash")))
        if "summary" in header:
            self.retitle(header["summary"])
        if "messages" in header:
            # This is how Gemini shortens a long chat, so the turns that it replaces stay archived.
            self._history.clear()
            for message in header["messages"]:
                with self.skipped.if_malformed():
                    self.take(message)

    def _rewind(self, first: str) -> None:
        """Takes back turns of this reading. Those of an earlier one are archived, and stay."""
        messages = list(self._history)
        for message in messages[messages.index(first) if first in self._history else 0 :]:
            self.withdraw(self._history.pop(message))

    def _turns_of(self, message: str, record: Record) -> Iterator[Turn]:
        time = time_of(record.get("timestamp"))
        if record["type"] == "user":
            # `content` also holds the files that the prompt names with an @.
            speaker, said = "user", own_words(record.get("displayContent") or record["content"])
        else:
            speaker, said = "assistant", text_of(record.get("content"))
        if said:
            yield Turn(speaker, said, time, message)
        for position, tool in enumerate(record.get("toolCalls") or ()):
            call, name = f"{message}:{position}", string(tool.get("name"))
            if "MCP Server" in (display_name := string(tool.get("displayName"))):
                name = display_name  # which may be all that names the server
            yield from self.tools.call(call, name, tool.get("args"), time)
            yield from self.tools.output(call, _output(tool.get("result")), time)


def _output(result: Any) -> Any:
    match result:
        case list():
            return [_output(part) for part in result]
        case {"functionResponse": {"response": dict(response)}}:
            return [response.get(field) for field in ("output", "content", "error")]
    return result


def _project_root(path: Path, project_hash: Any) -> str | None:
    """Sessions lie in `.gemini/tmp/<project>/chats`, and do not name their folder themselves."""
    project = next((it.parent for it in path.parents[:2] if it.name == "chats"), None)
    if project is None:
        return None
    with suppress(OSError, ValueError):
        return (project / ".project_root").read_text("utf-8-sig").strip()
    with suppress(OSError, AttributeError, LookupError, TypeError, ValueError):
        registry = json.loads((project.parents[1] / "projects.json").read_bytes())
        for root, slug in registry["projects"].items():
            if slug == project.name or hashlib.sha256(root.encode()).hexdigest() == project_hash:
                return str(root)
    return None
