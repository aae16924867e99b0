"""One query against one snapshot of the index: a `protocol.Scan`."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from recall.store import catalog, keyword, selection
from recall.store.bm25 import Floats
from recall.store.protocol import Candidates, Leaders, Mask, Positions
from recall.store.similarity import VectorScores
from recall.store.snapshot import Snapshot
from recall.types import Filters, Hit

_READ_AT_ONCE = 128


class IndexScan:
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

    @property
    def size(self) -> int:
        return self._snapshot.live_count

    @property
    def importance(self) -> Floats:
        return self._keyword.importance

    @property
    def is_known(self) -> Mask:
        return self._keyword.holding > 0

    def leaders(self, depth: int) -> Leaders:
        by_keyword = self._keyword.leaders(self._allowed, depth)
        if not self._vector:
            return Leaders(by_keyword, by_keyword[:0], np.empty(0, np.float32))
        by_vector = self._vector.leaders(self._allowed, depth)
        return Leaders(by_keyword, by_vector, self._vector.of(by_vector))

    def turns_beside(self, handles: Positions) -> Positions:
        found = self._snapshot.neighbours[:, handles].ravel()
        is_turn: Mask = self._snapshot.speaker[found] != 0
        return found[is_turn & self._allowed[found] & (found >= 0)]

    def commonest(self, terms: Collection[str]) -> str | None:
        return keyword.commonest(self._snapshot, terms)

    def names_near(self, name: str) -> list[str]:
        return selection.names_near(self._snapshot.index, name)

    def named(self, names: list[str], most: int) -> Positions:
        snapshot = self._snapshot
        found = np.searchsorted(snapshot.row, selection.first_rows_named(snapshot.index, names))
        found = found[self._allowed[found]]
        return snapshot.best_first(found, self._keyword.scores[found])[:most]

    def in_wing(self, wing: str, handles: Positions) -> Mask:
        return self._snapshot.allowed(Filters(wings=(wing,)))[handles]

    def describe(self, handles: Positions) -> Candidates:
        snapshot, scores = self._snapshot, self._keyword.scores
        before, after = snapshot.neighbours[:, handles]
        has_before, source = before >= 0, snapshot.source[handles]
        places = np.array([handles, before, snapshot.neighbours[0, before], after])
        return Candidates(
            handle=handles,
            id=snapshot.id[handles],
            source=source,
            day=snapshot.day[handles],
            speaker=snapshot.speaker[handles],
            length=snapshot.length[handles],
            aside=snapshot.aside[handles],
            opens=~has_before,
            follows_question=has_before & snapshot.asks[before],
            keyword=scores[handles],
            keyword_before=scores[before] * has_before,
            keyword_of_source=self._keyword.of_sources(source),
            cosine=self._vector.of(handles) if self._vector else np.zeros(len(handles)),
            embedded=snapshot.embedded[handles] if self._vector else np.zeros_like(has_before),
            holds=self._keyword.terms_in(places),
        )

    def ids(self, handles: Positions) -> Positions:
        return self._snapshot.id[handles]

    def hits(self, handles: Positions, scores: Sequence[float] = ()) -> list[Hit]:
        return catalog.hits(self._snapshot.index, self._snapshot.row[handles], scores)
