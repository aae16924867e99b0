"""What `review` reports."""

from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Evidence:
    """`id` is what `show` takes."""

    id: str
    text: str
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """`id` is the lesson's, once it is saved. `new` says that no earlier review has seen it."""

    id: str | None
    text: str
    wing: str
    new: bool
    evidence: list[Evidence]


@dataclass(frozen=True, slots=True)
class Doubt:
    """A lesson that may have to be retired."""

    id: str
    text: str
    kind: Literal["stale", "contradicted"]
    reason: str
    evidence: list[Evidence]


@dataclass(frozen=True)
class Review:
    """The most repeated candidates come first. `replies` counts the user's turns that were read."""

    candidates: list[Candidate]
    doubts: list[Doubt]
    replies: int
    dry_run: bool
    notes: list[str]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
