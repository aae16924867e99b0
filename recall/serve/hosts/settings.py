"""A host's settings file, edited so that all else in it stays as its owner wrote it."""

import difflib
import json
import os
import re
import tomllib
from abc import ABC, abstractmethod
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import tomlkit

from recall.disk import replacing
from recall.errors import RecallError
from recall.serve.hosts import jsonc
from recall.serve.hosts.jsonc import Keys


class Settings(ABC):
    """Edits change `text`; only `save` writes."""

    blank: str  # a file with nothing in it

    def __init__(self, path: Path) -> None:
        self.path, self._stored = path, _bytes_of(path)
        self._encoding = json.detect_encoding(self._stored)
        try:
            self.text = self._stored.decode(self._encoding)
            self._original = self.text = self.text if self.text.strip() else self.blank
            self._parse()
        except (ValueError, RecursionError) as error:
            raise self.unusable(f"cannot be parsed ({error})") from None

    @staticmethod
    def open(path: Path) -> "Settings":
        return _Toml(path) if path.suffix == ".toml" else _Json(path)

    def get(self, keys: Keys, kind: type[dict[str, Any]] | type[list[Any]] = dict) -> Any:
        """The table or list under these names, which is empty if there is none."""
        value = self._parse()
        for depth, key in enumerate(keys):
            self._expect(dict, value, keys[:depth])
            if key not in value:
                return kind()
            value = value[key]
        self._expect(kind, value, keys)
        return value

    def put(self, keys: Keys, value: Any) -> None:
        """Makes the tables and lists on the way, if need be."""
        held, depth = self._parse(), 0
        while depth < len(keys) and _has(held, keys[depth]):
            held, depth = held[keys[depth]], depth + 1
        if depth == len(keys) and held == value:
            return
        self._put(keys[: depth + 1], _nested(keys[depth + 1 :], value))

    @abstractmethod
    def drop(self, keys: Keys) -> None:
        """Removes a member, and the tables and lists that this leaves empty."""

    @property
    def changed(self) -> bool:
        return self.text != self._original

    def diff(self) -> str:
        """Only the changed lines: those around them may hold other servers' keys."""
        before = self._original.splitlines() if self._stored else []
        lines = difflib.unified_diff(before, self.text.splitlines(), n=0, lineterm="")
        return "\n".join(list(lines)[2:])

    def save(self) -> None:
        """All or nothing, through a link and with the file's permissions."""
        if _bytes_of(self.path) != self._stored:
            raise RecallError(f"{self.path} was changed meanwhile; run the command again.")
        target = Path(os.path.realpath(self.path))
        if target.exists() and not os.access(target, os.W_OK):
            raise self.unusable("is read-only")
        if self.text.strip() == self.blank.strip() and not self.path.is_symlink():
            self.path.unlink()
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = target.stat().st_mode if target.exists() else 0o600
        with replacing(target) as stream:
            stream.write(self.text.encode(self._encoding))
        target.chmod(mode)

    def unusable(self, reason: str) -> RecallError:
        return RecallError(f"{self.path} {reason}, so it was left as it is; mend that first.")

    def _expect(self, kind: type, value: Any, keys: Keys) -> None:
        if not isinstance(value, kind):
            place = ".".join(map(str, keys)) or "the top"
            raise self.unusable(f"has no {'table' if kind is dict else 'list'} at {place}")

    @abstractmethod
    def _parse(self) -> Any: ...

    @abstractmethod
    def _put(self, keys: Keys, value: Any) -> None: ...


class _Json(Settings):
    blank = "{}\n"

    def drop(self, keys: Keys) -> None:
        self.text = jsonc.drop(self.text, keys)
        if keys[:-1] and jsonc.is_empty(self.text, keys[:-1]):
            self.drop(keys[:-1])

    def _parse(self) -> Any:
        return jsonc.loads(self.text)

    def _put(self, keys: Keys, value: Any) -> None:
        self.text = jsonc.put(self.text, keys, value)


class _Toml(Settings):
    """Whole tables come and go as lines, since tomlkit would part comments from the next table."""

    blank = ""

    def drop(self, keys: Keys) -> None:
        name = r"[ \t]*\.[ \t]*".join(rf"""["']?{key}["']?""" for key in keys)
        table = rf"(?:^\r?\n)?^[ \t]*\[[ \t]*{name}[ \t]*[\].].*\n?(?:^(?![ \t]*\[).*\n?)*"
        text = re.sub(table, lambda it: _closing_comments(it[0]), self.text, flags=re.MULTILINE)
        document, parent = self._table(keys[:-1])
        del parent[keys[-1]]
        self._adopt(document, text)

    def _parse(self) -> Any:
        return tomllib.loads(self.text)

    def _put(self, keys: Keys, value: Any) -> None:
        document, parent = self._table(keys[:-1])
        parent[keys[-1]] = value
        table = tomlkit.dumps(_nested(keys, value))
        table = f"\n{table}" if self.text else table
        self._adopt(document, self.text + table.replace("\n", jsonc.newline(self.text)))

    def _table(self, keys: Keys) -> tuple[tomlkit.TOMLDocument, Any]:
        document = tomlkit.parse(self.text)
        table: Any = document
        for key in keys:
            table = table[key]
        return document, table

    def _adopt(self, document: tomlkit.TOMLDocument, by_lines: str) -> None:
        """Takes the first text that is seen to mean what the edited document does."""
        for text in (by_lines, tomlkit.dumps(document)):
            with suppress(ValueError):
                if _filled(tomllib.loads(text)) == _filled(document.unwrap()):
                    self.text = text
                    return
        raise self.unusable("lays out its servers in a way that cannot be edited safely")


def _closing_comments(table: str) -> str:
    """The comments and blank lines that end a table, which are about what follows it."""
    lines = reversed(table.splitlines(keepends=True))
    return "".join(reversed(list(takewhile(lambda it: it.strip()[:1] in ("", "#"), lines))))


def _filled(tables: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in tables.items() if value != {}}


def _nested(keys: Keys, value: Any) -> Any:
    for key in reversed(keys):
        value = {key: value} if isinstance(key, str) else [value]
    return value


def _has(container: Any, key: str | int) -> bool:
    return key < len(container) if isinstance(key, int) else key in container


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
