"""Editing JSON that may hold comments and trailing commas, without touching the rest of the text.

Both are blanked out with spaces, so the standard parser judges the text and its positions hold.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Keys = Sequence[str | int]

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_read_value = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    start: int
    value: int  # where that starts, after the key
    end: int


def loads(text: str) -> Any:
    return json.loads(_plain(text))


def put(text: str, keys: Keys, value: Any) -> str:
    """Replaces or adds one member of an object or array that exists."""
    opening, members, closing = _container(_plain(text), keys[:-1])
    if old := members.get(keys[-1]):
        written = _written(text, value, _margin(text, old.start))
        return text[: old.value] + written + text[old.end :]
    last = max(members.values(), default=None)
    outer = _margin(text, opening)
    margin = _margin(text, last.start) if last else outer + _indent(text)
    label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
    at = len(text[:closing].rstrip())  # after any comment on the last member
    head, tail = text[:at], text[at:]
    if last and "\n" not in text[opening:closing]:
        new = f" {label}{json.dumps(value, ensure_ascii=False)}"
    else:
        new = f"{newline(text)}{margin}{label}{_written(text, value, margin)}"
        tail = tail if "\n" in text[at:closing] else newline(text) + outer + text[closing:]
    if last and _comma_after(text, last) is not None:
        new += ","
    elif last:
        head = f"{head[: last.end]},{head[last.end :]}"
    return head + new + tail


def drop(text: str, keys: Keys) -> str:
    """Removes a member with its comma. The comments around it stay."""
    opening, members, closing = _container(_plain(text), keys[:-1])
    member = members[keys[-1]]
    before = max((it for it in members.values() if it < member), default=None)
    head, tail = text[: member.start].rstrip(), text[member.end :]
    if (comma := _comma_after(text, member)) is not None:
        tail = text[member.end : comma] + text[comma + 1 :]
    elif before and (comma := _comma_after(text, before)) is not None:
        head = head[:comma] + head[comma + 1 :]
    if len(head) == opening + 1 and tail.lstrip() == text[closing:]:
        return head + tail.lstrip()
    # What follows on the member's line must not end up in a comment on the line before.
    gap = text[len(text[: member.start].rstrip()) : member.start]
    return head + (gap if "\n" in gap and tail.partition("\n")[0].strip() else "") + tail


def is_empty(text: str, keys: Keys) -> bool:
    """Whether a container holds nothing, not even a comment."""
    opening, _, closing = _container(_plain(text), keys)
    return not text[opening + 1 : closing].strip()


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _plain(text: str) -> str:
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _container(plain: str, keys: Keys) -> tuple[int, dict[str | int, _Member], int]:
    """Where it opens, its members, and where it closes."""
    opening = len(plain) - len(plain.lstrip())
    for key in keys:
        opening = _members(plain, opening)[0][key].value
    return opening, *_members(plain, opening)


def _members(plain: str, opening: int) -> tuple[dict[str | int, _Member], int]:
    def next_token(position: int) -> int:
        between = _BETWEEN.match(plain, position)
        return between.end() if between else position

    members: dict[str | int, _Member] = {}
    start = next_token(opening + 1)
    while plain[start] not in "]}":
        key, value = len(members), start
        if plain[opening] == "{":
            key, after_key = _read_value(plain, start)
            value = next_token(after_key)
        members[key] = _Member(start, value, _read_value(plain, value)[1])
        start = next_token(members[key].end)
    return members, start


def _comma_after(text: str, member: _Member) -> int | None:
    rest = _blanked(_COMMENT, text[member.end :]).lstrip()
    return len(text) - len(rest) if rest.startswith(",") else None


def _written(text: str, value: Any, margin: str) -> str:
    lines = json.dumps(value, indent=_indent(text), ensure_ascii=False)
    return lines.replace("\n", newline(text) + margin)


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
