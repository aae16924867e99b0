"""One query against one snapshot. Ranking sees only the bounded sets that this hands out."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recall.records import Filters
from recall.store import catalog, keyword
from recall.store.similarity import VectorScores
from recall.store.snapshot import Positions, Snapshot

_READ_AT_ONCE = 128


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays. `handle` names a drawer to the scan that found it."""

    handle: Positions
    id: Positions
    source: Positions
    keyword: NDArray[np.float32]
    vector: NDArray[np.float32]
    more: bool  # whether a deeper look would find others


class Scan:
    def __init__(
        self,
        snapshot: Snapshot,
        terms: Mapping[str, float],
        vector: NDArray[np.float32] | None,
        filters: Filters,
    ) -> None:
        self._snapshot = snapshot
        self._filtered = self._allowed = snapshot.allowed(filters)
        self._keyword = keyword.KeywordScores(snapshot, terms)
        self._vector = None if vector is None else VectorScores(snapshot, vector)

    def require(self, terms: Collection[str], accept: Callable[[str], bool], depth: int) -> None:
        """Narrows the scan to about `depth` drawers, the best by keyword whose text is accepted.

        Only drawers with all the `terms` are read. A source's first drawer is read with its title.
        """
        snapshot = self._snapshot
        possible = np.flatnonzero(self._filtered & keyword.holding_all(snapshot, terms))
        possible = snapshot.best_first(possible, self._keyword.scores[possible])
        accepted: list[int] = []
        for start in range(0, len(possible), _READ_AT_ONCE):
            batch = possible[start : start + _READ_AT_ONCE]
            texts = catalog.texts(snapshot.index, snapshot.row[batch])
            accepted += (
                at for at, parts in zip(batch, texts, strict=True) if any(map(accept, parts))
            )
            if len(accepted) >= depth:
                break
        self._allowed = np.zeros(snapshot.size, np.bool_)
        self._allowed[accepted] = True

    def candidates(self, depth: int) -> Candidates:
        """The `depth` best drawers of each side, with both sides' scores."""
        snapshot, sides = self._snapshot, [self._keyword.leaders(self._allowed, depth)]
        if self._vector:
            sides.append(self._vector.leaders(self._allowed, depth))
        found = np.unique(np.concatenate(sides))
        return Candidates(
            handle=found,
            id=snapshot.id[found],
            source=snapshot.source[found],
            keyword=self._keyword.scores[found],
            vector=self._vector.of(found) if self._vector else np.zeros(len(found), np.float32),
            more=any(len(side) == depth for side in sides),
        )

    def hit_fields(self, handles: Positions) -> list[tuple[Any, ...]]:
        return catalog.hit_fields(self._snapshot.index, self._snapshot.row[handles])
