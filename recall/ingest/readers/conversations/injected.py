"""Text that an agent's host puts into the person's mouth."""

import re
from typing import Any

from recall.ingest.readers.conversations.values import texts

_TAG = re.compile(
    r"(?<!`)<(/?)("
    r"system-reminder|(?:local-)?command-[a-z]+|bash-[a-z]+|task-notification|teammate-message"
    r"|[a-z-]+-hook|ide_[a-z_]+|(?:environment|session|hook)_context|hook_prompt"
    r"|user_instructions|user_shell_command|turn_aborted|subagent_notification|state_snapshot"
    r")(?:\s[^<>]*)?>"
)
_NOTICE = re.compile(
    r"Caveat: The messages below|# AGENTS\.md instructions|\[Request interrupted by user"
    r"|Stop hook feedback:|<task-notification>.*</task-notification>",
    re.DOTALL,
)


def own_words(content: Any) -> str:
    """What the person wrote in a message."""
    blocks = (without_injections(text) for text in texts(content) if not _NOTICE.match(text))
    return "\n\n".join(filter(None, blocks))


def without_injections(text: str) -> str:
    """Only whole elements go: a tag that is not closed, or is in backticks, is being quoted."""
    opened: dict[str, int] = {}
    spans = []
    for tag in _TAG.finditer(text):
        if not tag[1]:
            opened[tag[2]] = tag.start()
        elif tag[2] in opened:
            spans.append((opened.pop(tag[2]), tag.end()))
    kept, at = [], 0
    for start, end in sorted(spans):
        kept.append(text[at:start])
        at = max(at, end)
    return "".join([*kept, text[at:]]).strip()
