"""A user's own regression suite, as a YAML or JSON file."""

import json
import os
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from recall import Hit, Recall, UsageError
from recall.api import FilterOptions
from recall.eval.datafiles import expect, query_text, read_text, record

FILTERS = tuple(FilterOptions.__annotations__)
_FIELDS = (
    "id",
    "type",
    "query",
    "expect",
    "text",
    "forbid",
    "filters",
    "nothing",
    "required",
    "top_k",
)


@dataclass(frozen=True)
class Case:
    id: str
    type: str
    query: str
    expect: tuple[str, ...]
    text: str
    forbid: tuple[str, ...]
    filters: Mapping[str, Any]
    nothing: bool
    required: bool
    top_k: int | None

    @property
    def targets(self) -> tuple[str, ...]:
        """What must be found: each expected source, or else the text in any source."""
        return self.expect or (("the expected text",) if self.text else ())

    def has_text(self, text: str) -> bool:
        return _plain(self.text) in _plain(text)


@dataclass(frozen=True)
class CaseFile:
    folder: Path | None  # None: the user's own index
    cases: list[Case]

    def names(self, name: str, source: str) -> bool:
        """A name is a path within the folder. Without a folder, the end of a path or an id."""
        name, source = _normal(name), _normal(source)
        if self.folder:
            return Path(source) == Path(os.path.normpath(self.folder / name))
        return f"/{source}".endswith(f"/{os.path.expanduser(name).removeprefix('./')}")

    def forbids(self, name: str, hit: Hit) -> bool:
        """Wider than `names`, so that a loosely written name is not a check that cannot fail."""
        source = hit.source
        if name == hit.id:
            return True
        parts = f"/{_normal(os.path.expanduser(name)).removeprefix('./').strip('/')}/".casefold()
        within = os.path.relpath(source, self.folder) if self.folder else source
        return self.names(name, source) or parts in f"/{_normal(within)}/".casefold()

    def target_of(self, case: Case, hit: Hit) -> str | None:
        met = (
            it
            for it in case.targets
            if not case.expect or it == hit.id or self.names(it, hit.source)
        )
        return next(met, None) if case.has_text(hit.text) else None


def of_feedback(memory: Recall) -> CaseFile:
    entries = (
        {"id": it.id, "query": it.text, "expect": list(it.right), "forbid": list(it.wrong)}
        for it in memory.judged()
        if it.right or it.wrong
    )
    if not (cases := [_case("", entry) for entry in entries]):
        raise UsageError("The suite cases needs --data, or some `recall feedback`.")
    return CaseFile(None, cases)


def load(path: Path) -> CaseFile:
    with record(path, "its top level"):
        top = _parse(path)
        top = _only({"cases": top} if isinstance(top, list) else top or {}, ("folder", "cases"))
        entries = expect(top.get("cases") or [], list)
        folder = top.get("folder") and (path.parent / Path(top["folder"]).expanduser()).resolve()
    cases: dict[str, Case] = {}
    for number, entry in enumerate(entries, 1):
        with record(path, f"case {entry.get('id', number) if isinstance(entry, dict) else number}"):
            case = _case(str(number), _only(entry, _FIELDS))
            if cases.setdefault(case.id, case) is not case:
                raise ValueError("another case has this id")
    return CaseFile(folder or None, list(cases.values()))


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return _once_each(self.construct_pairs(node, deep))


def _once_each(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """A repeated field would silently replace the first."""
    fields: dict[Any, Any] = {}
    for name, value in pairs:
        if name in fields:
            place = fields.get("id") or fields.get("query")
            raise ValueError(f"{name!r} is given twice{f' in {place!r}' if place else ''}")
        fields[name] = value
    return fields


def _normal(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace("\\", "/")


def _parse(path: Path) -> Any:
    """YAML scalars stay as written, so that a query of `1.10` or `no` is that text."""
    text = read_text(path)
    try:
        return (
            json.loads(text, object_pairs_hook=_once_each)
            if ".json" in path.name.lower()
            else yaml.load(text, _Loader)
        )
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def _case(number: str, entry: dict[str, Any]) -> Case:
    case = Case(
        id=str(entry.get("id", number)),
        type=str(entry.get("type", "all")),
        query=query_text(entry["query"]),
        expect=_names(entry.get("expect")),
        text=expect(entry.get("text") or "", str).strip(),
        forbid=_names(entry.get("forbid")),
        filters=_only(entry.get("filters") or {}, FILTERS),
        nothing=_flag(entry.get("nothing")),
        required=_flag(entry.get("required")),
        top_k=int(entry["top_k"]) if "top_k" in entry else None,
    )
    if case.nothing and case.targets:
        raise ValueError("it expects both something and nothing")
    if not (case.targets or case.forbid or case.nothing):
        raise ValueError("it checks nothing; give it expect, text, forbid or nothing")
    return case


def _only(value: Any, known: tuple[str, ...]) -> dict[str, Any]:
    """A misspelt field would be a check that never runs."""
    fields = {str(name).lower(): it for name, it in expect(value, dict).items()}
    for name in fields:
        if name not in known:
            raise ValueError(f"{name!r} is not one of {', '.join(known)}")
    return fields


def _names(value: Any) -> tuple[str, ...]:
    listed = [value] if value and isinstance(value, str) else expect(value or [], list)
    return tuple(dict.fromkeys(expect(name, str) for name in listed))


def _flag(value: Any) -> bool:
    word = str(value or "no").lower()
    if word not in ("true", "yes", "false", "no"):
        raise ValueError(f"expected true or false, not {value!r}")
    return word in ("true", "yes")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
