"""A record as a file, `memory/TYPEs/ID.md`: YAML front matter, and then its text."""

import re
from dataclasses import asdict, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from recall.errors import UsageError
from recall.records import FOLDERS, Record
from recall.store import record_fields
from recall.store.sources import fingerprint
from recall.types import DRAWER_ID

FORMAT = 1

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_NULLS, _AS_WRITTEN = ("null", "~"), ("subject", "predicate", "object", "wing", "room")
_MOST_FRONT_MATTER = 200_000
_MOST_BRACKETS = 100  # the YAML parser recurses


def path_of(record: Record) -> str:
    """Within `memory/`, for a new record."""
    return f"{record.folder}/{record.id}.md"


def id_of(path: str) -> str:
    """A file that a person named gets an id from that name."""
    stem = Path(path).stem.lower()
    return stem if re.fullmatch(DRAWER_ID, stem) else f"{fingerprint(path.encode()):016x}"


def birth(text: str | None) -> str | None:
    """When `recall` made the record, to the millisecond, which tells it under any file name."""
    found = re.search(r"^created: \W?(\S+\.\d{3})", text or "", re.MULTILINE)
    return found[1] if found else None


def parse(path: str, text: str) -> Record:
    """Raises UsageError with what is wrong with the file."""
    kind, (stated, start) = FOLDERS[path.partition("/")[0]], split(text)
    if str(stated.get("format") or FORMAT) != str(FORMAT):
        raise UsageError(f"Its format is {stated['format']}, not {FORMAT}; upgrade recall.")
    known = [field.name for field in fields(kind)]
    for name in stated.keys() - known:  # others' fields are welcome, but a slip would be ignored
        if near := get_close_matches(name, known, n=1, cutoff=0.85):
            raise UsageError(f"It has a field {name!r}; {near[0]!r} may be meant.")
    return record_fields.build(kind, stated | {"id": id_of(path), "text": text[start:]})


def render(record: Record, earlier: str | None = None) -> str:
    """Fields that a person added to the `earlier` text are kept."""
    stated = split(earlier)[0] if earlier else {}
    stated = {"format": FORMAT} | stated | {"format": FORMAT} | asdict(record)
    del stated["id"], stated["text"]
    filled = {name: it for name, it in stated.items() if it not in (None, (), False)}
    front = yaml.dump(
        filled, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=10**6
    )
    return f"---\n{front}---\n{record.text}".rstrip("\n") + "\n"


def split(text: str) -> tuple[dict[str, Any], int]:
    """The front matter, with every value as it was written, and where the text starts."""
    if not (match := _FRONT_MATTER.match(text)):
        if text.lstrip().startswith("---"):
            raise UsageError("Its front matter has no closing ---.")
        return {}, 0
    block = match[1]
    if len(block) > _MOST_FRONT_MATTER or re.search(rf"(?:[\[{{-]\s*){{{_MOST_BRACKETS}}}", block):
        raise UsageError("Its front matter is too large or too deeply nested.")
    try:
        stated = yaml.load(block, yaml.CBaseLoader) or {}
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        raise UsageError(f"Its front matter is not valid YAML, near line {line}.") from None
    if not isinstance(stated, dict):
        raise UsageError("Its front matter is not a list of `name: value` lines.")
    named = {name.lower().replace("-", "_"): value for name, value in stated.items()}
    return {
        name: it for name, it in named.items() if name in _AS_WRITTEN or it not in _NULLS
    }, match.end()
