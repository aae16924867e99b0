"""A conversation of a ChatGPT export: a tree of messages, of which one branch is visible."""

import re
from datetime import datetime

from recall.ingest.readers.conversations.tools import Tools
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

TELLING_FIELDS = frozenset(("title", "create_time", "current_node", "conversation_id"))

_SAID = ("text", "multimodal_text", "code", "execution_output", "tether_quote")
_NOISE = (
    *("thoughts", "reasoning_recap", "tether_browsing_display", "system_error"),
    *("user_editable_context", "model_editable_context"),
)
# An entity's mark stands for its name. The others are citations and widgets.
_MARK = re.compile(
    r'\ue200(?:entity\ue202\["[^"\ue200]*", ?"([^"\ue200]*)")?[^\ue200\ue201]*\ue201'
    r"|[\ue200-\ue206]|【[\d:]+†[^【】]*】"
)


def transcript(conversation: Record, tools: Tools, skipped: Skipped) -> Transcript:
    nodes = {key: node for key, node in conversation["mapping"].items() if isinstance(node, dict)}
    leaf = conversation.get("current_node")
    if leaf not in nodes:
        leaf = max(reversed(nodes), key=lambda key: _written_at(nodes[key]), default=None)
    time = time_of(conversation.get("create_time"))
    turns: list[Turn] = []
    for key in branch(leaf, {key: node.get("parent") for key, node in nodes.items()}):
        with skipped.if_malformed():
            if message := nodes[key].get("message"):
                time = time_of(message.get("create_time")) or time
                kind = message["content"].get("content_type", "text")
                if kind in _SAID:
                    turns += _turns_of(key, nodes[key], time, tools)
                elif kind not in _NOISE:
                    skipped.unknown(kind)
    key = identifier(conversation.get("conversation_id") or conversation["id"])
    return Transcript(key, "chatgpt", turns, string(conversation.get("title")))


def _turns_of(key: str, node: Record, time: datetime | None, tools: Tools) -> list[Turn]:
    message = node["message"]
    role, content = message["author"]["role"], message["content"]
    text = text_of(content.get("parts") or content.get("text"))
    text = _MARK.sub(lambda mark: mark[1] or "", text).strip()
    if role == "assistant" and message.get("recipient") not in (None, "all"):
        tools.call(key, string(message["recipient"]), text, time)  # hidden, but may bar its output
        return []
    if (message.get("metadata") or {}).get("is_visually_hidden_from_conversation"):
        return []
    if role == "tool" and node.get("parent") not in tools.withheld:
        return tools.output(key, text, time)
    return [Turn(role, text, time, key)] if text and role in ("user", "assistant") else []


def _written_at(node: Record) -> float:
    match node:
        case {"message": {"create_time": value}} if time := time_of(value):
            return time.timestamp()
    return 0
