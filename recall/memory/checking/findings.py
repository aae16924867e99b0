"""What `check` reports."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Kind = Literal["contradiction", "expired", "near-miss", "gone", "replaced", "unconfirmed"]


@dataclass(frozen=True, slots=True)
class Citation:
    """What a finding rests on. `id` is what `show` takes."""

    id: str
    text: str
    source: str | None = None  # the note, if this is its front matter


@dataclass(frozen=True, slots=True)
class Finding:
    kind: Kind
    line: int
    says: str
    message: str
    citation: Citation


@dataclass(frozen=True)
class Checked:
    """`unconfirmed` are statements that the facts lack but leave room for: they are no findings.

    `confirmed` counts those that agree with a fact, out of the `facts` that there are.
    """

    findings: tuple[Finding, ...]
    unconfirmed: tuple[Finding, ...]
    confirmed: int
    facts: int
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
        }
