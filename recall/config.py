"""`config.toml`, which is optional."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import webencodings

from recall.errors import RecallError

Lists = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Config:
    synonyms: Lists = field(default_factory=dict)


def load(home: Path) -> Config:
    path = home / "config.toml"
    if not path.is_file():
        return Config()
    try:
        tables = tomllib.loads(webencodings.decode(path.read_bytes(), "utf-8")[0])
        known = [it.name for it in fields(Config)]
        for name in tables.keys() - known:
            raise ValueError(f"{name!r} is not one of {', '.join(known)}")
        return Config(**{name: _lists(name, table) for name, table in tables.items()})
    except ValueError as error:
        raise RecallError(f"{path}: {error}.") from None


def _lists(name: str, table: Any) -> Lists:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, [{name}]")
    lists = {key: value if isinstance(value, list) else [value] for key, value in table.items()}
    for key, values in lists.items():
        if not all(isinstance(value, str) for value in values):
            raise ValueError(f"{name}.{key} must be a string or a list of strings")
    return lists
