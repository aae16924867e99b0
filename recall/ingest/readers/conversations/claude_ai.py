"""A conversation of a Claude.ai export: a list of messages, abandoned retries among them."""

from collections.abc import Iterator
from datetime import datetime

from recall.ingest.readers.conversations.tools import Tools, holds_secrets
from recall.ingest.readers.conversations.values import (
    Record,
    Skipped,
    branch,
    identifier,
    string,
    text_of,
    time_of,
)
from recall.ingest.readers.protocol import Transcript
from recall.types import Turn

_SPEAKERS = {"human": "user", "assistant": "assistant"}
_FILLER = "This block is not supported on your current device yet."


def transcript(conversation: Record, tools: Tools, skipped: Skipped) -> Transcript:
    messages: dict[str, Record] = {}
    parents: dict[str, str | None] = {}
    last = None
    for position, message in enumerate(conversation["chat_messages"]):
        with skipped.if_malformed():
            key = string(message.get("uuid") or position)
            messages[key], parents[key] = (
                message,
                string(message.get("parent_message_uuid")) or last,
            )
            last = key
    leaf = conversation.get("current_leaf_message_uuid")
    time = time_of(conversation.get("created_at"))
    turns: list[Turn] = []
    for key in branch(leaf if leaf in messages else last, parents):
        with skipped.if_malformed():
            time = time_of(messages[key].get("created_at")) or time
            turns += _turns_of(key, messages[key], time, tools)
    title = string(conversation.get("name"))
    return Transcript(identifier(conversation["uuid"]), "claude-ai", turns, title)


def _turns_of(key: str, message: Record, time: datetime | None, tools: Tools) -> Iterator[Turn]:
    blocks = message.get("content") or ()
    # The flat text mixes in reasoning, so it serves only where there are no blocks.
    if said := text_of(blocks) if blocks else _without_filler(text_of(message.get("text"))):
        yield Turn(_SPEAKERS[message["sender"]], said, time, key)
    call = key
    for position, block in enumerate(blocks):
        match block:
            case {"type": "tool_use", "name": name}:
                call = f"{key}:{position}"  # ids are often null, and a result follows its call
                yield from tools.call(call, string(name), block.get("input"), time)
            case {"type": "tool_result", "content": output}:
                yield from tools.output(call, output, time)
    for position, attachment in enumerate(message.get("attachments") or ()):
        name, text = string(attachment.get("file_name")), attachment.get("extracted_content")
        if text and not holds_secrets(name):
            yield Turn("tool", text_of([name, text]), time, f"{key}:file-{position}", tool=True)


def _without_filler(text: str) -> str:
    return text.replace(f"```\n{_FILLER}\n```", "").replace(_FILLER, "").strip()
