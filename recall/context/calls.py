"""What an agent's tool calls say of the work, in any language: edits, to-do lists and choices."""

import re
from collections.abc import Iterable, Iterator

from recall.context import prose
from recall.store.conversations import Said

_EDIT = re.compile(
    r"(?:Edit|MultiEdit|Write|NotebookEdit|write_file|replace): (?:.*\n)*?\w*path=(.+)"
)
_PATCH = re.compile(r"[\w.]+: (?:.*\s)?\*\*\* |(?:exec|shell)\w*: (?s:.*)\*\*\* Begin Patch")
_PATCHED = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): ((?:(?!\\n\W).)+)")
_CHECKLIST = re.compile(r"[\w.]+:\n- \[[ x]\] ")
_TASK_MADE = re.compile(r"Task #(\w+) created successfully: (.+)")
_TASK_CLOSED = re.compile(
    r"TaskUpdate: (?=(?s:.*)\bstatus=(?:completed|deleted))(?s:.*)\btaskId=(\w+)"
)
_ANSWERED = "User has answered your questions:"
_ANSWER = re.compile(r'"([^"]+)"="([^"]+)"')


def edited(turn: Said) -> list[str]:
    if edit := _EDIT.match(turn.text):
        paths = [edit[1]]
    else:
        paths = _PATCHED.findall(turn.text) if _PATCH.match(turn.text) else []
    return [path.strip() for path in paths if not path.endswith("…")]


def unfinished(turns: Iterable[Said]) -> list[tuple[Said, str]]:
    """What is open on the agent's list. A whole list replaces the one before; tasks come singly."""
    tasks: dict[object, tuple[Said, str]] = {}
    for turn in turns:
        if _CHECKLIST.match(turn.text):
            tasks = {step: (turn, step) for step in prose.unchecked(turn.text)}
        elif made := _TASK_MADE.match(turn.text):
            tasks[made[1]] = turn, made[2]
        elif closed := _TASK_CLOSED.match(turn.text):
            tasks.pop(closed[1], None)
    return list(tasks.values())


def choices(turn: Said) -> Iterator[tuple[str, str]]:
    """The questions that the agent put in a dialog, with what the person chose."""
    if turn.text.startswith(_ANSWERED):
        yield from _ANSWER.findall(turn.text)
