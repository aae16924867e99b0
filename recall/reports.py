"""What the operations on a home report back."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

Progress = Callable[[str, int, int], None]
"""Called with the name of a stage, how much of it is done, and its total."""


def no_progress(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who does not watch."""


@dataclass
class Report:
    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, order=True)
class Remark:
    """Why a path was skipped, or what was wrong with it."""

    path: str
    reason: str


@dataclass
class IngestReport(Report):
    """`files` and `drawers` count all that is indexed under the paths; the rest is this run's."""

    files: int = 0
    drawers: int = 0
    embedded: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    dry_run: bool = False
    skipped: list[Remark] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)
    redacted: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class RoomSummary:
    name: str
    sources: int
    drawers: int


@dataclass(frozen=True)
class WingSummary(RoomSummary):
    rooms: list[RoomSummary]


@dataclass(frozen=True)
class RootSummary:
    path: str
    wing: str
    files: int
    reachable: bool


@dataclass
class Status(Report):
    """`embedded` counts the drawers that have a vector; `gone`, conversations whose file is."""

    home: str
    model: str | None
    files: int
    sources: int
    drawers: int
    embedded: int
    gone: int
    wings: list[WingSummary]
    roots: list[RootSummary]
    skipped: list[Remark]
    warnings: list[Remark]
    redacted: list[Remark]
    notes: list[str]


@dataclass
class Verification(Report):
    """`problems` are damage; `notes` are work that `recall sync` has yet to do."""

    ok: bool
    drawers: int
    problems: list[str]
    notes: list[str]


@dataclass
class Forgetting(Report):
    """What `forget` removes, and the copies that it cannot reach."""

    sources: list[str]
    drawers: int
    done: bool
    remains: list[str]


@dataclass
class Transfer(Report):
    """What a backup holds, or what a restore adds to the home."""

    file: str
    sources: int
    roots: int
    done: bool
    records: int = 0
    notes: list[str] = field(default_factory=list)
