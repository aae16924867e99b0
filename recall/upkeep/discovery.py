"""Finding what a person would want indexed, for a first run."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from recall.ingest.placement import repository_of
from recall.ingest.walk import is_reachable


def discover() -> dict[str, str]:
    """What each folder is, by its path."""
    found = {}
    for folder, what in (*_vaults(), *transcripts(), *_repository()):
        if is_reachable(str(folder)):
            found[os.path.realpath(folder)] = what
    return found


def _vaults() -> Iterator[tuple[Path, str]]:
    for settings in (
        platformdirs.user_config_path("obsidian", False, roaming=True),
        Path.home() / ".var/app/md.obsidian.Obsidian/config/obsidian",
        Path.home() / "snap/obsidian/current/.config/obsidian",
    ):
        try:
            listed = json.loads((settings / "obsidian.json").read_bytes())["vaults"].values()
            yield from ((Path(vault["path"]), "Obsidian vault") for vault in listed)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue  # not installed that way, or not as we know it


def transcripts() -> Iterator[tuple[Path, str]]:
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    codex = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    gemini = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    yield claude / "projects", "Claude Code conversations"
    yield codex / "sessions", "Codex conversations"
    yield codex / "archived_sessions", "archived Codex conversations"
    yield gemini / "tmp", "Gemini CLI conversations"


def _repository() -> Iterator[tuple[Path, str]]:
    repository = repository_of(os.getcwd())
    if repository and Path(repository[0]) != Path.home():  # dotfiles under git are no project
        yield Path(repository[0]), "this repository"
