"""What `recall` is told: the types of record. docs/memory.md describes their files."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, ClassVar, Literal

USER = "user"  # the author of what the person says

Status = Literal["candidate", "active", "retired"]
Tier = Literal["principle", "rule", "technique", "example"]
Scope = Literal["worktree", "project", "everywhere"]


@dataclass(frozen=True, kw_only=True)
class Record:
    """Its id is its file's name, and also the id of its first drawer."""

    type: ClassVar[str]
    folder: ClassVar[str]  # within `memory/`

    id: str = ""
    text: str = ""
    wing: str = "default"
    created: str = ""
    author: str = USER

    @property
    def is_history(self) -> bool:
        return False

    @property
    def wording(self) -> str:
        """What it says, as one text."""
        return self.text

    @property
    def gist(self) -> str:
        """Two records of a type and wing with the same gist say the same thing."""
        return " ".join(self.text.casefold().split()).rstrip(".")

    def to_json(self) -> dict[str, Any]:
        return {"type": self.type, **asdict(self)}


@dataclass(frozen=True, kw_only=True)
class Note(Record):
    type, folder = "note", "notes"

    kind: str = "note"
    room: str = "general"
    tags: tuple[str, ...] = ()
    importance: int = 3
    replaces: str | None = None
    replaced_by: str | None = None

    @property
    def is_history(self) -> bool:
        return self.replaced_by is not None

    @property
    def gist(self) -> str:
        """A diary may say the same on another day."""
        return super().gist + (self.created[:10] if self.kind == "diary" else "")


@dataclass(frozen=True, kw_only=True)
class Fact(Record):
    """It holds from the day `since` up to, but not on, the day `until`. `text` is a remark."""

    type, folder = "fact", "facts"

    subject: str
    predicate: str
    object: str
    since: str | None = None
    until: str | None = None
    evidence: tuple[str, ...] = ()

    def holds_on(self, day: date) -> bool:
        return self.start <= day.isoformat() < self.end

    @property
    def is_history(self) -> bool:
        return self.end <= date.today().isoformat()

    @property
    def start(self) -> str:
        return self.since or date.min.isoformat()

    @property
    def end(self) -> str:
        return self.until or date.max.isoformat()

    @property
    def parts(self) -> tuple[str, ...]:
        return plain(self.subject), plain(self.predicate), plain(self.object)

    @property
    def gist(self) -> str:
        return "\n".join(self.parts)

    @property
    def wording(self) -> str:
        period = [self.since and f"since {self.since}", self.until and f"until {self.until}"]
        when = ", ".join(filter(None, period))
        claim = f"{self.subject} {self.predicate.replace('_', ' ')} {self.object}"
        return " ".join(filter(None, (claim, when and f"({when})", self.text)))


@dataclass(frozen=True, kw_only=True)
class Lesson(Record):
    type, folder = "lesson", "lessons"

    status: Status = "candidate"
    tier: Tier = "rule"
    scope: Scope = "project"
    worktree: str | None = None
    evidence: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    pinned: bool = False

    @property
    def is_history(self) -> bool:
        """A candidate too, since nobody has vouched for it."""
        return self.status != "active"


@dataclass(frozen=True, kw_only=True)
class Handoff(Record):
    """With no one in `to`, it is for every agent in its wing. `thread` is the first one's id."""

    type, folder = "handoff", "handoffs"

    to: tuple[str, ...] = ()
    thread: str | None = None
    delivered: tuple[str, ...] = ()
    acknowledged: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Feedback(Record):
    """Its text is a query. `right` and `wrong` hold sources' paths or drawers' ids."""

    type, folder = "feedback", "feedback"

    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()


FOLDERS: dict[str, type[Record]] = {it.folder: it for it in (Note, Fact, Lesson, Handoff, Feedback)}


def plain(name: str) -> str:
    """`lives_in` is `Lives in`."""
    return " ".join(name.casefold().replace("_", " ").split())


def agent_name(name: str) -> str:
    """As transcripts spell it: `Claude Code` and `claude` are `claude-code`."""
    spelt = "-".join(plain(name).split()).removesuffix("-mcp-client").removesuffix("-cli")
    return "claude-code" if spelt == "claude" else spelt
