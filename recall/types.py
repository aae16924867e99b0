"""The values that pass between layers: what goes into the index and what comes out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Literal, overload

if TYPE_CHECKING:
    from recall.records import Fact

Mode = Literal["hybrid", "lexical", "semantic"]
Kind = Literal["note", "code", "conversation", "memory", "history"]

DEFAULT_WING = "default"
DEFAULT_ROOM = "general"
TRAIL_SEPARATOR = " > "
DRAWER_ID = "[0-7][0-9a-f]{15}"  # 63 bits
TOP_K = 10
PER_SOURCE = 3
BUDGET = 2000  # tokens, of a context pack


@dataclass(frozen=True, slots=True)
class Turn:
    """One message of a conversation."""

    speaker: str
    text: str
    time: datetime | None = None
    id: str | None = None
    tool: bool = False  # a tool's call or output, which ranks below what was said


@dataclass(frozen=True, slots=True)
class Drawer:
    """A span of a source's text: the unit of search."""

    text: str
    heading: str = ""
    line_start: int | None = None
    line_end: int | None = None
    turn: int | None = None
    speaker: str | None = None
    date: str | None = None
    page: int | None = None
    aside: bool = False  # a tool's output or front matter, which ranks below the text proper


@dataclass(frozen=True, slots=True)
class Document:
    """What a text says about itself, and its drawers."""

    title: str
    drawers: Sequence[Drawer]
    kind: Kind = "note"
    date: str | None = None
    aliases: Sequence[str] = ()
    tags: Sequence[str] = ()
    properties: Mapping[str, Sequence[str]] = field(default_factory=dict)
    agent: str | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """A document and its place. `key` is the same on every machine; `origin` is what hits show."""

    key: str
    origin: str
    wing: str
    room: str
    document: Document
    revision: int = 0  # of its entry in the archive; 0 for the mirror of a file
    continues: bool = False  # its drawers follow those that are indexed under its key


@dataclass(frozen=True, slots=True)
class Filters:
    """Which drawers a search may return. Empty fields allow everything but the kind "history"."""

    wings: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    properties: tuple[tuple[str, str], ...] = ()
    since: date | None = None
    until: date | None = None


@dataclass(frozen=True, slots=True)
class Hit:
    """A drawer, with where it belongs and how well it matched."""

    id: str
    source: str
    wing: str
    room: str
    title: str
    heading: str
    date: str | None
    line_start: int | None
    line_end: int | None
    turn: int | None
    speaker: str | None
    text: str
    kind: Kind
    agent: str | None
    page: int | None
    score: float = 0.0
    gone: bool = False  # its file was deleted, so the archive holds the only copy
    explain: Mapping[str, float] | None = field(default=None, hash=False)

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        if self.explain is None:
            del fields["explain"]
        return fields


@dataclass(frozen=True)
class Results(Sequence[Hit]):
    """Hits, best first. `weak` says that none matched well; `notes` holds any caveats."""

    query: str
    hits: tuple[Hit, ...]
    weak: bool
    notes: list[str]
    facts: tuple[Fact, ...] = ()  # the current ones, of the entities that the query names

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | Sequence[Hit]:
        return self.hits[index]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __len__(self) -> int:
        return len(self.hits)

    def to_json(self) -> dict[str, Any]:
        results = [hit.to_json() for hit in self.hits]
        found = {"query": self.query, "results": results, "weak": self.weak, "notes": self.notes}
        return found | ({"facts": [fact.to_json() for fact in self.facts]} if self.facts else {})


@dataclass(frozen=True)
class Passage:
    """A drawer with those around it. `drawers` is in reading order and includes `hit`."""

    hit: Hit
    drawers: tuple[Hit, ...]

    def to_json(self) -> dict[str, Any]:
        return {**self.hit.to_json(), "drawers": [drawer.to_json() for drawer in self.drawers]}
