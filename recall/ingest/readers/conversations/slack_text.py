"""A Slack message's words, as a reader of the channel saw them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from recall.ingest.readers.conversations.values import Record, text_of

_REFERENCE = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_WORDY_FIELDS = ("pretext", "title", "text", "value", "fields", "elements", "blocks")


def words(message: Record, names: Mapping[str, str]) -> str:
    parts = [message.get("text") or list(_nested(message.get("blocks")))]
    # A person's attachments are previews of links, but a bot's are what it has to say.
    if "bot_id" in message or message.get("subtype") == "bot_message" or not parts[0]:
        parts += [
            list(_nested(it)) or it.get("fallback") for it in message.get("attachments") or ()
        ]
    text = _REFERENCE.sub(lambda reference: _resolved(reference, names), text_of(parts))
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _resolved(reference: re.Match[str], names: Mapping[str, str]) -> str:
    sigil, target, label = reference.groups()
    if sigil == "!":
        return label or f"@{target.removeprefix('subteam^')}"
    if sigil:
        return f"{sigil}{names.get(target) or label or target}"
    if ":" not in target:
        return reference[0]
    return f"{label} ({target})" if label and not target.endswith(label) else label or target


def _nested(value: Any) -> Iterator[str]:
    match value:
        case str():
            yield value
        case list():
            for item in value:
                yield from _nested(item)
        case dict():
            yield from _nested([value.get(field) for field in _WORDY_FIELDS])
