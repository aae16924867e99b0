"""Which tool calls and outputs become turns, and how much of each."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from recall.ingest.readers.conversations.injected import without_injections
from recall.ingest.readers.conversations.values import Record, string, text_of
from recall.types import Turn

CALL_CHARACTERS = 500
OUTPUT_CHARACTERS = 2_000
_SCRUBBED_CHARACTERS = 20_000
_LONGEST_SECRET = 4_000  # a private key
_CALLS_IN_FLIGHT = 100

_RECALL_TOOL = re.compile(r"(?:^|_)recall(?:__|[.:/])|^mcp_recall_|\(recall MCP Server\)")
_RECALL_COMMAND = re.compile(
    r"""(?: ^ | [;&|(`\n] | \bcmd"?: ) [ \t"']*
        (?: (?: \w+=[^\s;&|(`]* | -[\w=./-]+ | \d+s? | do | then | env | exec | sudo
              | time | timeout | xargs | uvx | uv | pipx | poetry | run
              | (?:[\w.:~/\\-]*[/\\])? (?:python[\d.]*|[a-z]{0,2}sh)
            ) [ \t]+ ["']? ){0,8}
        (?: [\w.:~$/\\-]*[/\\] )? recall (?:\.exe)? ["']? (?: \s | $ )
      | \bmcp__recall__\w+\(""",
    re.VERBOSE,
)
_SECRET_FILE = re.compile(
    r"""(?<!process)(?<!meta)\.env(?:rc)?(?![a-z]) | \.(?:pem|key|p12|pfx|ppk|jks|keystore)(?![\w(])
      | \bid_(?:rsa|dsa|ecdsa|ed25519)(?!\.pub) | \.(?:netrc|pgpass|npmrc|pypirc|git-credentials)\b
      | \.aws[/\\]+credentials""",
    re.IGNORECASE | re.VERBOSE,
)
_PATCHED_FILE = re.compile(r"\*\*\* (?:Add|Update|Delete) File: (?:(?!\\n\W).)+")
_COMMAND_FIELDS = ("command", "cmd")
_PATH_FIELDS = ("file_path", "absolute_path", "path", "paths", "glob", "include")


def holds_secrets(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


@dataclass
class Tools:
    """One conversation's tool traffic. `withheld` names the calls whose output must be dropped."""

    scrub: Callable[[str], str]
    withheld: list[str] = field(default_factory=list)

    def call(self, call: str, name: str, arguments: Any, time: datetime | None) -> list[Turn]:
        fields = arguments if isinstance(arguments, dict) else {"command": arguments}
        command, paths = _joined(fields, _COMMAND_FIELDS), _joined(fields, _PATH_FIELDS)
        asks_recall = _RECALL_TOOL.search(name) or _RECALL_COMMAND.search(command)
        if asks_recall or holds_secrets(command) or holds_secrets(paths):
            self.withheld[:] = [*self.withheld, call][-_CALLS_IN_FLIGHT:]
        if asks_recall:
            return []
        if checklist := "".join(_checklist(fields)):
            return self._turn(f"{call}:call", f"{name}:{checklist}", OUTPUT_CHARACTERS, time)
        if len(command) > CALL_CHARACTERS:  # a patch's files are named before it is cut
            command = "\n".join([*_PATCHED_FILE.findall(command), command])
        # The other arguments of a call that writes such a file are its content.
        shown = paths if holds_secrets(paths) else command or "\n".join(_arguments(fields))
        return self._turn(f"{call}:call", f"{name}: {shown}", CALL_CHARACTERS, time)

    def output(self, call: str, content: Any, time: datetime | None) -> list[Turn]:
        if call in self.withheld:
            return []
        text = without_injections(text_of(content))
        return self._turn(f"{call}:output", text, OUTPUT_CHARACTERS, time)

    def _turn(self, turn: str, text: str, bound: int, time: datetime | None) -> list[Turn]:
        """Scrubs before it cuts, since half a secret no longer looks like one."""
        clean = self.scrub(text[:_SCRUBBED_CHARACTERS])
        if len(text) > _SCRUBBED_CHARACTERS:
            clean = clean[:-_LONGEST_SECRET]
        kept = clean[:bound].strip() + (" …" if len(clean) > bound else "")
        return [Turn("tool", kept, time, turn, tool=True)] if kept else []


def _joined(fields: Record, names: tuple[str, ...]) -> str:
    values = (fields.get(name) for name in names)
    words = (word for value in values for word in (value if isinstance(value, list) else [value]))
    return " ".join(filter(None, map(string, words)))[:_SCRUBBED_CHARACTERS]


def _checklist(fields: Record) -> Iterator[str]:
    """An agent's to-do list, as the lines of a Markdown task list."""
    items = fields.get("todos", fields.get("plan"))
    for item in items if isinstance(items, list) else ():
        match item:
            case {"content": str(step)} | {"description": str(step)} | {"step": str(step)}:
                mark = "x" if item.get("status") in ("completed", "cancelled") else " "
                yield f"\n- [{mark}] {' '.join(string(step).split())}"


def _arguments(fields: Record) -> Iterator[str]:
    """Paths come first, so that they outlast the cut."""
    for name, value in sorted(fields.items(), key=lambda it: not str(it[0]).endswith("path")):
        text = (
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        )
        yield string(f"{name}={text}")
