"""The command lines that hosts are given, and reading them back."""

import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePath
from typing import Any, Literal

Subcommand = Literal["mcp", "hook"]


def this_program() -> tuple[str, ...]:
    """By its whole path, as hosts have a PATH of their own. -P keeps a project's modules out."""
    script = shutil.which("recall", path=sysconfig.get_path("scripts"))
    return (script,) if script else (sys.executable, "-P", "-m", "recall")


@dataclass(frozen=True)
class Launch:
    """The home is always named, since some hosts withhold the variables that would locate it."""

    program: Sequence[str]
    home: str | None
    agent: str | None
    wings: Sequence[str] = ()
    read_only: bool = False

    def words(self, subcommand: Subcommand) -> list[str]:
        options = [("--home", self.home), ("--agent", self.agent)]
        options += (("--wing", wing) for wing in self.wings)
        given = (word for option, value in options if value for word in (option, value))
        return [*self.program, subcommand, *given, *(["--read-only"] if self.read_only else [])]

    def server(self) -> dict[str, Any]:
        command, *arguments = self.words("mcp")
        return {"command": command, "args": arguments}

    def hook(self) -> str:
        if os.name != "nt":
            return shlex.join(self.words("hook"))
        # Git Bash, cmd and PowerShell all take forward slashes and double quotes.
        words = (it.replace("\\", "/") for it in self.words("hook"))
        return " ".join(it if shlex.quote(it) == it else f'"{it}"' for it in words)


def of_server(entry: Any) -> Launch | None:
    """None for an entry that runs some other program."""
    match entry:
        case {"command": str(command), "args": list(arguments)}:
            return _parse([command, *map(str, arguments)], "mcp")
    return None


def of_hook(handler: Any) -> Launch | None:
    match handler:
        case {"command": str(command)}:
            try:
                words = shlex.split(command)
            except ValueError:
                return None
            # A script of the user's that runs `recall hook` among other things is theirs.
            return None if {"&&", "||", ";", "|"} & {*words} else _parse(words, "hook")
    return None


def _parse(words: list[str], subcommand: Subcommand) -> Launch | None:
    at = next((n for n, it in enumerate(words) if _is_recall(it)), len(words)) + 1
    if subcommand not in words[at:]:
        return None
    options = dict(pairs := list(pairwise(words[at:])))
    wings = [value for option, value in pairs if option == "--wing"]
    home, agent = options.get("--home"), options.get("--agent")
    return Launch(words[:at], home, agent, wings, "--read-only" in words)


def _is_recall(word: str) -> bool:
    is_bare_or_absolute = os.path.isabs(os.path.expanduser(word)) or word == PurePath(word).name
    return is_bare_or_absolute and PurePath(word).name.lower() in ("recall", "recall.exe")
