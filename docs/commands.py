"""Prints the command reference; `make docs` saves it as commands.md."""

import re
from collections.abc import Iterator
from typing import Any

import typer.main

from recall.commands.app import MODULES, create_app

INTRODUCTION = """\
# Commands

`make docs` generates this page. Every command takes `--home DIR`, and every one that reports takes
`--json`. `hybrid-search`, `lexical-search` and `semantic-search` take the options of `search`.
"""
SHARED = ("home", "as_json")


def sections(name: str, command: Any) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for its_name, subcommand in subcommands.items():
            yield from sections(f"{name} {its_name}", subcommand)
        return
    context = typer.Context(command)
    records = (it.get_help_record(context) for it in command.params if it.name not in SHARED)
    cells = [(_cell(name), _cell(meaning)) for name, meaning in filter(None, records)]
    rows = [f"| `{name}` | {meaning} |" for name, meaning in cells if meaning]
    table = ["", "| Takes | Meaning |", "| --- | --- |", *rows] if rows else []
    usage = " ".join(["recall", name, *command.collect_usage_pieces(context)[1:]])
    yield "\n".join([f"## `{usage}`", "", " ".join(command.help.split()), *table, ""])


def _cell(text: str) -> str:
    plain = re.sub(r"<(?:list\[str\]|str|int range)>|\[required\]", "", text)
    return " ".join(plain.split()).replace("|", "\\|")


def reference() -> str:
    commands = typer.main.get_command(create_app()).commands  # type: ignore[attr-defined]
    names = (name for name in MODULES if not name.endswith("-search"))
    return "\n".join(
        [INTRODUCTION, *(it for name in names for it in sections(name, commands[name]))]
    )


if __name__ == "__main__":
    print(reference(), end="")
