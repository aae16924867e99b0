"""The files that an Obsidian vault leaves out of its own search."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import regex

SETTINGS = ".obsidian"
REASON = "among the vault's excluded files"
_PATTERN_SECONDS = 0.1  # a vault may come from anyone


@dataclass
class Exclusions:
    """Each filter is the start of a path in the vault, or a /pattern/; letter case is ignored."""

    vault: str
    prefixes: tuple[str, ...]
    patterns: list[regex.Pattern[str]]

    @classmethod
    def of(cls, vault: str, asked_for: str) -> Self:
        """Without a filter that would leave out all of the folder `asked_for`."""
        found = cls(vault, (), [])
        whole = found._relative(asked_for) + "/" if len(asked_for) > len(vault) else ""
        for text in _filters(vault):
            if len(text) > 2 and text[0] == text[-1] == "/":
                with suppress(regex.error):
                    found.patterns.append(regex.compile(text[1:-1], regex.IGNORECASE))
            elif not whole.startswith(text.lower()):
                found.prefixes += (text.lower(),)
        return found

    def cover(self, entry: os.DirEntry[str]) -> bool:
        relative = self._relative(entry.path)
        if entry.is_dir():
            return f"{relative}/".startswith(self.prefixes)
        return relative.startswith(self.prefixes) or any(
            self._finds(pattern, relative) for pattern in self.patterns[:]
        )

    def _finds(self, pattern: regex.Pattern[str], path: str) -> bool:
        try:
            return bool(pattern.search(path, timeout=_PATTERN_SECONDS))
        except TimeoutError:
            self.patterns.remove(pattern)
            return False

    def _relative(self, path: str) -> str:
        return path[len(self.vault) :].lstrip(os.sep).replace(os.sep, "/").lower()


def around(folder: str) -> Exclusions | None:
    """Those of the vault that the folder lies in."""
    vault = next((it for it in Path(folder).parents if os.path.isdir(it / SETTINGS)), None)
    return Exclusions.of(str(vault), folder) if vault else None


def _filters(vault: str) -> list[str]:
    with suppress(OSError, RecursionError, ValueError):
        match json.loads(Path(vault, SETTINGS, "app.json").read_bytes()):
            case {"userIgnoreFilters": list(filters)}:
                return [it.strip() for it in filters if isinstance(it, str) and it.strip()]
    return []
