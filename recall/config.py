"""`config.toml`, which is optional. docs/configuration.md describes it."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from recall.disk import decoded
from recall.errors import RecallError

FILE = "config.toml"

Lists = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class RoomRule:
    paths: Sequence[str] = ()
    keywords: Sequence[str] = ()


@dataclass(frozen=True)
class Privacy:
    allow: Sequence[str] = ()


@dataclass(frozen=True)
class Hooks:
    wings: Sequence[str] = ()  # besides the current project; "*" for all


@dataclass(frozen=True)
class Config:
    model: str | None = None
    remote: str | None = None
    trace: bool = True
    hooks: Hooks = Hooks()
    endpoint: Mapping[str, str] = field(default_factory=dict)
    synonyms: Lists = field(default_factory=dict)
    rooms: Mapping[str, RoomRule] = field(default_factory=dict)
    privacy: Privacy = Privacy()


def load(home: Path) -> Config:
    """Cheap enough to call for every request, so that a running server follows edits."""
    try:
        data = (home / FILE).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        data = b""
    try:
        return _parse(data)
    except ValueError as error:
        raise RecallError(f"{home / FILE}: {error}.") from None


@lru_cache(maxsize=4)
def _parse(data: bytes) -> Config:
    top = tomllib.loads(decoded(data))
    _table("the file", top, Config.__annotations__)
    for name, kind, form in (
        ("model", str, "a string, PROVIDER:NAME"),
        ("remote", str, "a string, postgresql://HOST/DATABASE"),
        ("trace", bool, "true or false"),
    ):
        if not isinstance(top.get(name, kind()), kind):
            raise ValueError(f"{name} must be {form}")
    if re.search(r"://[^/@]*:[^/]*@|[?&]password=", top.get("remote", "")):
        raise ValueError("remote holds a password, which backups would copy; use ~/.pgpass")
    rooms = _table("rooms", top.get("rooms", {}))
    return Config(
        model=top.get("model"),
        remote=top.get("remote"),
        trace=top.get("trace", True),
        hooks=Hooks(**_lists("hooks", top.get("hooks", {}), ("wings",))),
        endpoint={key: str(it) for key, it in _table("endpoint", top.get("endpoint", {})).items()},
        synonyms=_lists("synonyms", top.get("synonyms", {})),
        rooms={
            name: RoomRule(**_lists(f"rooms.{name}", it, ("paths", "keywords")))
            for name, it in rooms.items()
        },
        privacy=Privacy(**_lists("privacy", top.get("privacy", {}), ("allow",))),
    )


def _table(name: str, value: Any, keys: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table, [{name}]")
    for key in value:
        if keys and key not in keys:
            raise ValueError(f"in {name}, {key!r} is not one of {', '.join(keys)}")
    return value


def _lists(name: str, value: Any, keys: Collection[str] = ()) -> Lists:
    lists = {
        key: it if isinstance(it, list) else [it] for key, it in _table(name, value, keys).items()
    }
    for key, values in lists.items():
        if not all(isinstance(it, str) for it in values):
            raise ValueError(f"{name}.{key} must be a string or a list of strings")
    return lists
