"""`Recall`: the one door to a home, for Python, the command line and MCP alike."""

import re
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date as Date  # noqa: N812 (`date` is a parameter's name here)
from hashlib import sha256
from pathlib import Path
from types import TracebackType
from typing import Self, get_args

from recall import config
from recall import home as homes
from recall.embed import Embedder, Reranker
from recall.embed.cross_encoder import CrossEncoder
from recall.embed.minilm import MiniLM
from recall.errors import RecallError, UsageError
from recall.home import PathLike
from recall.ingest import archived, health, roots
from recall.ingest.indexer import Indexer
from recall.records import (
    DEFAULT_ROOM,
    DEFAULT_WING,
    PER_SOURCE,
    TOP_K,
    Mode,
    Passage,
    Results,
    Source,
    Turn,
)
from recall.reports import IngestReport, Progress, Status, Verification, no_progress
from recall.search import engine, filters
from recall.search.filters import Day, Names
from recall.search.query import Query
from recall.store import catalog
from recall.store.databases import Databases
from recall.store.index import Index
from recall.store.snapshot import Snapshot

SIGNALS = engine.SIGNALS


class Recall:
    """A home: by default `RECALL_HOME`, or else the user's data folder.

    Threads may share one object, and any number of processes may share one home.
    """

    def __init__(
        self,
        home: PathLike | None = None,
        *,
        embedder: Embedder | None = None,
        reranker: Reranker | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.home: Path = homes.locate(home)
        self.embedder = embedder or MiniLM(self.home / "models")
        self.reranker = reranker or CrossEncoder(self.home / "models")
        self._config = config.load(self.home)
        self._progress = progress
        self._databases = Databases(self.home)
        self._indexer = Indexer(self._databases, self.embedder, progress)
        self._snapshot: Snapshot | None = None
        self._lock = threading.RLock()

    def search(
        self,
        query: str,
        top_k: int = TOP_K,
        *,
        mode: Mode = "hybrid",
        deep: bool = False,
        per_source: int = PER_SOURCE,
        now: Date | None = None,
        wing: Names = None,
        room: Names = None,
        tag: Names = None,
        since: Day = None,
        until: Day = None,
        explain: bool = False,
        without: Names = None,
    ) -> Results:
        """The best drawers, with at most `per_source` from one source (0 for no limit).

        A drawer must be in any one of the wings and rooms, and its source must have every tag.
        `now` is what "last week" is counted from. `without` switches off some of `SIGNALS`.
        """
        if mode not in get_args(Mode):
            raise UsageError(f"The mode must be one of {', '.join(get_args(Mode))}, not {mode!r}.")
        if top_k < 1 or per_source < 0:
            raise UsageError("top_k must be 1 or more, and per_source 0 or more.")
        if unknown := (ablated := frozenset(filters.names(without))).difference(SIGNALS):
            raise UsageError(
                f"There is no signal {min(unknown)!r}; there are {', '.join(SIGNALS)}."
            )
        allowed = filters.parse(wing, room, tag, since, until)
        request = engine.Request(
            Query.parse(query, now), mode, top_k, per_source, allowed, deep, explain, ablated
        )
        with self._lock:
            notes = self._indexer.prepare_to_read()
            index = self._databases.index
            with index.read():
                self._snapshot = Snapshot.current(index, self._snapshot)
                return engine.Search(
                    self._snapshot, self.embedder, self.reranker, self._config, request, notes
                ).run()

    def show(self, id: str, *, neighbors: int = 1, source: bool = False) -> Passage:
        """A drawer with `neighbors` drawers on each side, or with all of its source."""
        id = id.strip().lower()
        if not re.fullmatch("[0-7][0-9a-f]{15}", id):
            raise UsageError(f"{id!r} is not a drawer's id; take one from a search.")
        if neighbors < 0:
            raise UsageError("neighbors must be 0 or more.")
        with self._reading() as index:
            drawers = catalog.around(index, int(id, 16), None if source else neighbors)
        if not drawers:
            raise RecallError(f"There is no drawer {id}. Its text may have changed; search again.")
        return Passage(next(hit for hit in drawers if hit.id == id), tuple(drawers))

    def ingest(
        self, *paths: PathLike, wing: str | None = None, dry_run: bool = False, vectors: bool = True
    ) -> IngestReport:
        """Indexes files and folders, or brings the index up to date with them."""
        resolved = [roots.resolve(path) for path in paths]
        if dry_run and not self._databases.exist:
            with tempfile.TemporaryDirectory() as scratch, Recall(scratch) as empty:
                return empty._indexer.ingest(resolved, wing, dry_run=True, with_vectors=False)
        with self._lock:
            return self._indexer.ingest(resolved, wing, dry_run=dry_run, with_vectors=vectors)

    def sync(self, *, vectors: bool = True) -> IngestReport:
        """Brings the index up to date with everything ingested or added so far."""
        with self._lock:
            return self._indexer.sync(with_vectors=vectors)

    def rebuild(self, *, vectors: bool = True) -> IngestReport:
        """Makes the index again, even a damaged one, reusing the vectors that still hold."""
        with self._lock:
            return self._indexer.rebuild(with_vectors=vectors)

    def add_document(
        self,
        id: str,
        text: str,
        *,
        title: str | None = None,
        date: Date | str | None = None,
        wing: str = DEFAULT_WING,
        room: str = DEFAULT_ROOM,
        tags: Names = None,
    ) -> None:
        """Keeps a Markdown or plain text, in place of any earlier source with that id."""
        if text is None:
            raise UsageError("The text must be a string, not None.")
        entry = archived.new_entry(
            id, wing=wing, room=room, title=title, when=date, tags=filters.names(tags), text=text
        )
        with self._lock:
            self._indexer.add(entry)

    def add_conversation(
        self,
        id: str,
        turns: Iterable[Turn],
        *,
        title: str | None = None,
        date: Date | str | None = None,
        wing: str = DEFAULT_WING,
        room: str = DEFAULT_ROOM,
        tags: Names = None,
    ) -> None:
        """Keeps a conversation, in place of any earlier source with that id."""
        entry = archived.new_entry(
            id, wing=wing, room=room, title=title, when=date, tags=filters.names(tags), turns=turns
        )
        with self._lock:
            self._indexer.add(entry)

    def sources(self) -> Iterator[Source]:
        """Every indexed source with its drawers, read one at a time."""
        with self._reading() as index:
            source_ids = catalog.source_ids(index)
        for source_id in source_ids:
            with self._lock, (index := self._databases.index).read():
                source = catalog.load_source(index, source_id)
            if source:
                yield source

    def status(self) -> Status:
        with self._lock:
            return health.status(self._databases, self._indexer.prepare_to_read())

    def verify(self) -> Verification:
        """Checks the postings and vectors against the stored text, and that against the files."""
        with self._lock:
            self._indexer.finish_additions()
            return health.verify(self._databases)

    def within(self, path: PathLike) -> "Recall":
        """A home of its own for just that folder, up to date, and cached inside this one."""
        resolved = roots.resolve(path)
        self._databases.archive.roots()  # refuses a folder that is not our home
        cache = self.home / "folders" / sha256(resolved.encode()).hexdigest()[:16]
        folder = Recall(
            cache, embedder=self.embedder, reranker=self.reranker, progress=self._progress
        )
        folder._config = self._config
        folder.ingest(resolved)
        return folder

    def close(self) -> None:
        """Finishes the work that `add_document` and `add_conversation` put off."""
        self.__exit__(None, None, None)

    @contextmanager
    def _reading(self) -> Iterator[Index]:
        with self._lock:
            self._indexer.prepare_to_read()
            with (index := self._databases.index).read():
                yield index

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        with self._lock:
            try:
                if error is None:
                    self._indexer.finish_additions()
            finally:
                self._snapshot = None
                self._databases.close()
