"""What a search needs of a store. Ranking sees only the bounded sets that this hands out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from recall.reports import WingSummary
from recall.store.bm25 import Floats
from recall.store.vectors import Model
from recall.types import Filters, Hit

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Leaders:
    """Each side's best drawers, best first, by handle: a number that only their scan knows."""

    keyword: Positions
    vector: Positions
    cosines: NDArray[np.float32]  # of `vector`

    def are_fewer_than(self, depth: int) -> bool:
        return len(self.keyword) < depth and len(self.vector) < depth


@dataclass(frozen=True)
class Candidates:
    """What ranking may know of some drawers, as parallel arrays."""

    handle: Positions
    id: Positions
    source: Positions
    day: Positions  # an ordinal, or 0
    speaker: Positions  # a `speaker_code`, or 0
    length: Positions
    aside: Mask
    opens: Mask  # it is the first of its source
    follows_question: Mask
    keyword: Floats
    keyword_before: Floats  # of the drawer before it
    keyword_of_source: Floats
    cosine: Floats
    embedded: Mask
    holds: Mask  # (term, place, drawer); the places: itself, 1 before, 2 before, 1 after


class Scan(Protocol):
    """One query against one view. A drawer is *allowed* if it passes the filters."""

    @property
    def size(self) -> int:
        """Of the whole store, in drawers."""

    @property
    def importance(self) -> Floats:
        """Each term's IDF times its weight."""

    @property
    def is_known(self) -> Mask:
        """For each term, whether any drawer holds it."""

    def require(self, terms: Collection[str], accept: Callable[[str], bool], depth: int) -> None:
        """Narrows the scan to about `depth` drawers, the best by keyword whose text is accepted.

        Only drawers with all the `terms` are read. A source's first drawer is read with its title.
        """

    def leaders(self, depth: int) -> Leaders:
        """Up to `depth` allowed drawers from each side, and fewer only if there are no more."""

    def turns_beside(self, handles: Positions) -> Positions:
        """The allowed turns directly before and after these."""

    def commonest(self, terms: Collection[str]) -> str | None:
        """Which of the terms most drawers hold, if any holds one."""

    def names_near(self, name: str) -> list[str]:
        """Titles and aliases among which are all those that are one typing error from the name."""

    def named(self, names: list[str], most: int) -> Positions:
        """The first drawers of the allowed sources that have one of the names."""

    def in_wing(self, wing: str, handles: Positions) -> Mask: ...

    def describe(self, handles: Positions) -> Candidates: ...

    def ids(self, handles: Positions) -> Positions: ...

    def hits(self, handles: Positions, scores: Sequence[float] = ()) -> list[Hit]: ...


class View(Protocol):
    """A store at one moment."""

    @property
    def model(self) -> Model | None: ...

    @property
    def dimensions(self) -> int: ...

    @property
    def live_count(self) -> int: ...

    @property
    def embedded_count(self) -> int: ...

    @property
    def wings(self) -> list[WingSummary]: ...

    def counts(self, wings: Collection[str]) -> tuple[int, int]:
        """The drawers of those wings, or with none of all, and how many of them have a vector."""

    def shortcomings(self, wings: Collection[str] = ()) -> list[str]:
        """What a reader of those wings should be told about this state of the store."""

    def scan(
        self, terms: Mapping[str, float], vector: NDArray[np.float32] | None, filters: Filters
    ) -> Scan:
        """`terms` has each term's weight."""

    def around(self, drawer_id: int, reach: int | None) -> list[Hit]:
        """The drawer and up to `reach` on each side, or its whole source. Empty if unknown."""


class Store(Protocol):
    def viewing(self) -> AbstractContextManager[View]: ...

    def close(self) -> None: ...
