"""Claude Code's transcripts: a line for each message, tool result or piece of bookkeeping."""

from collections.abc import Iterator
from typing import Any

from recall.ingest.readers.conversations.injected import own_words
from recall.ingest.readers.conversations.logs import Log, new_records
from recall.ingest.readers.conversations.sniffing import first_lines
from recall.ingest.readers.conversations.values import Record, string, text_of, time_of
from recall.ingest.readers.protocol import File, Transcript
from recall.types import Turn

# Record type: its rank and the title's field. The person's own title outranks a model's.
_TITLES = {
    "summary": (1, "summary"),
    "ai-title": (2, "aiTitle"),
    "custom-title": (3, "customTitle"),
}
_BOOKKEEPING = ("file-history-snapshot", "last-prompt", "permission-mode", "queue-operation")
_NOISE = (*_BOOKKEEPING, "agent-name", "attachment", "pr-link", "progress", "system", "tag")
_NOT_SAID = ("isMeta", "isCompactSummary", "isApiErrorMessage")


def recognises(file: File) -> bool:
    return any(map(_is_ours, first_lines(file)))


def read(file: File) -> Iterator[Transcript]:
    return _Session(file).read(new_records(file))


def _is_ours(record: Record) -> bool:
    match record:
        case {"parentUuid": _, "isSidechain": _} | {"type": "summary", "leafUuid": _}:
            return True
        case {"type": "user" | "assistant", "message": {"role": _} | None}:
            return True
        case {"type": str(kind), "sessionId": _} if kind in _TITLES:
            return True
    return record.get("type") in _BOOKKEEPING


class _Session(Log):
    agent = "claude-code"

    def take(self, record: Record) -> None:
        key = self._key_of(record)
        self._note_lineage(key, record)
        self.note_first("folder", record.get("cwd"))
        match record:
            case {"type": "user" | "assistant" as speaker}:
                if not any(map(record.get, _NOT_SAID)):
                    self.add(self._turns_of(record, speaker, record["message"]["content"]), key)
            case {"attachment": {"type": "queued_command", "prompt": prompt} as queued}:
                if queued.get("commandMode", "prompt") == "prompt":
                    self.add(self._turns_of(record, "user", prompt), key)
            case {"type": kind} if kind in _TITLES:
                rank, field = _TITLES[kind]
                if rank >= self.memo.get("title_rank", 0):
                    self.retitle(record[field])
                    self.memo["title_rank"] = rank
            case _ if record.get("type") not in _NOISE:
                self.skipped.unknown(record.get("type"))

    def _key_of(self, record: Record) -> str:
        """A subagent's lines carry its parent's session id. A fork's copies join the original."""
        match record:
            case {"forkedFrom": {"sessionId": str(original)}}:
                return string(original)
            case {"sessionId": str(session), "isSidechain": True, "agentId": str(subagent)}:
                self.memo["key"] = string(f"{session}/{subagent}")
            case {"sessionId": str(session), "isSidechain": True}:
                return string(f"{session}/sidechain")
            case {"sessionId": str(session), "isSidechain": False}:
                self.memo["key"] = string(session)
            case {"sessionId": str(session)} if not self.key.startswith(f"{session}/"):
                self.memo["key"] = string(session)
        return self.key

    def _note_lineage(self, key: str, record: Record) -> None:
        """A fork or a continuation opens with lines of the session that it comes from."""
        if record.get("isSidechain"):
            self.note_parent(key, record.get("sessionId"), subagent=True)
        elif record.get("type") in ("user", "assistant") and "sessionId" in record:
            self.note_first("opened_as", key)
            self.note_parent(key, self.memo.get("opened_as"))

    def _turns_of(self, record: Record, speaker: str, content: Any) -> Iterator[Turn]:
        time = time_of(record.get("timestamp"))
        if said := own_words(content) if speaker == "user" else text_of(content):
            turn = string(record.get("uuid")) or f"record-{self.memo['records']}"
            yield Turn(speaker, said, time, turn)
        for block in content if isinstance(content, list) else ():
            match block:
                case {"type": "tool_use", "id": call, "name": name}:
                    yield from self.tools.call(string(call), string(name), block.get("input"), time)
                case {"type": "tool_result", "tool_use_id": call, "content": output}:
                    yield from self.tools.output(string(call), output, time)
