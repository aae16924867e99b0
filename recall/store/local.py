"""A home's own index, as a store to search."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from recall.store import catalog
from recall.store.databases import Databases
from recall.store.scan import IndexScan
from recall.store.snapshot import Snapshot
from recall.types import Filters, Hit


class IndexView(Snapshot):
    def scan(
        self, terms: Mapping[str, float], vector: NDArray[np.float32] | None, filters: Filters
    ) -> IndexScan:
        return IndexScan(self, terms, vector, filters)

    def around(self, drawer_id: int, reach: int | None) -> list[Hit]:
        return catalog.around(self.index, drawer_id, reach)


class LocalStore:
    def __init__(self, databases: Databases) -> None:
        self._databases = databases
        self._snapshot: IndexView | None = None

    @contextmanager
    def viewing(self) -> Iterator[IndexView]:
        with (index := self._databases.index).read():
            self._snapshot = IndexView.current(index, self._snapshot)
            yield self._snapshot

    def close(self) -> None:
        self._snapshot = None
