"""What a caller asks of a search, once it is checked."""

from dataclasses import dataclass
from typing import get_args

from recall.errors import UsageError
from recall.search import signals
from recall.search.query import Query
from recall.types import Filters, Mode

SIGNALS = (*(signal.__name__ for signal in signals.WEIGHTS), "spelling", "synonyms")


@dataclass(frozen=True)
class Request:
    query: Query
    mode: Mode
    top_k: int
    per_source: int
    filters: Filters
    deep: bool
    explain: bool
    without: frozenset[str]
    prefer: str | None  # a wing
    confinement: tuple[str, ...]  # the only wings that the caller may know of, if any

    def __post_init__(self) -> None:
        if self.mode not in get_args(Mode):
            raise UsageError(
                f"The mode must be one of {', '.join(get_args(Mode))}, not {self.mode!r}."
            )
        if self.top_k < 1 or self.per_source < 0:
            raise UsageError("top_k must be 1 or more, and per_source 0 or more.")
        if unknown := self.without.difference(SIGNALS):
            raise UsageError(
                f"There is no signal {min(unknown)!r}; there are {', '.join(SIGNALS)}."
            )
