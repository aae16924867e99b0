"""The hosts that `recall` knows, where each keeps its settings, and what it calls its hooks."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import platformdirs

from recall.records import agent_name

Scope = Literal["user", "project"]


@dataclass(frozen=True)
class Hooks:
    files: Mapping[Scope, Path]
    events: Mapping[str, str | None]  # each with its matcher
    ticks_a_second: int = 1  # of a timeout


@dataclass(frozen=True)
class Host:
    name: str  # as transcripts spell it
    title: str
    files: Mapping[Scope, Path]
    hooks: Hooks | None = None
    servers: str = "mcpServers"  # the key above each server's entry
    project_note: str | None = None
    hooks_note: str | None = None
    extra: Mapping[str, str] = field(default_factory=dict)  # for the server's entry


_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop", "PreCompact"))
# An automatic PreCompress comes before every call of the model, whether it compresses or not.
_GEMINI_EVENTS = {
    **dict.fromkeys(("SessionStart", "BeforeAgent", "AfterAgent")),
    "PreCompress": "manual",
}
_ALIASES = {"vs-code": "vscode", "code": "vscode"}


def hosts() -> list[Host]:
    """With their files for this user and the current folder."""
    here, claude = Path.cwd(), _folder("CLAUDE_CONFIG_DIR", ".claude")
    codex, gemini = _folder("CODEX_HOME", ".codex"), _folder("GEMINI_CLI_HOME") / ".gemini"
    gemini_files = _files(gemini / "settings.json", here / ".gemini/settings.json")
    return [
        Host(
            "claude-code",
            "Claude Code",
            _files(_folder("CLAUDE_CONFIG_DIR") / ".claude.json", here / ".mcp.json"),
            # Not the project's shared settings: the command holds this machine's paths.
            Hooks(_files(claude / "settings.json", here / ".claude/settings.local.json"), _EVENTS),
            project_note="Claude Code asks once before it uses a project's server.",
        ),
        Host(
            "codex",
            "Codex",
            _files(codex / "config.toml", here / ".codex/config.toml"),
            Hooks(_files(codex / "hooks.json", here / ".codex/hooks.json"), _EVENTS),
            servers="mcp_servers",
            project_note="Codex reads a project's settings only if you trust the project.",
            hooks_note="Codex skips new or changed hooks until you trust them in /hooks.",
        ),
        Host(
            "gemini",
            "Gemini CLI",
            gemini_files,
            Hooks(gemini_files, _GEMINI_EVENTS, ticks_a_second=1000),
            project_note="Gemini CLI reads a project's settings only if you trust its folder.",
        ),
        Host(
            "cursor",
            "Cursor",
            _files(Path.home() / ".cursor/mcp.json", here / ".cursor/mcp.json"),
        ),
        Host(
            "claude-desktop",
            "Claude Desktop",
            {"user": _application("Claude") / "claude_desktop_config.json"},
        ),
        Host(
            "vscode",
            "VS Code",
            _files(_application("Code") / "User/mcp.json", here / ".vscode/mcp.json"),
            servers="servers",
            extra={"type": "stdio"},
        ),
    ]


def find(name: str) -> Host | None:
    spelled = agent_name(name)
    return next((it for it in hosts() if it.name == _ALIASES.get(spelled, spelled)), None)


def _files(user: Path, project: Path) -> dict[Scope, Path]:
    return {"user": user, "project": project}


def _folder(variable: str, below_home: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / below_home).absolute()


def _application(name: str) -> Path:
    return platformdirs.user_config_path(name, False, roaming=True)
