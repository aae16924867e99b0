"""A home's own index, as a store to search."""

from collections.abc import Iterator
from contextlib import contextmanager

from recall.store.databases import Databases
from recall.store.snapshot import Snapshot


class LocalStore:
    def __init__(self, databases: Databases) -> None:
        self._databases = databases
        self._snapshot: Snapshot | None = None

    @contextmanager
    def viewing(self) -> Iterator[Snapshot]:
        with (index := self._databases.index).read():
            self._snapshot = Snapshot.current(index, self._snapshot)
            yield self._snapshot

    def close(self) -> None:
        self._snapshot = None
