"""`Recall`: the one door to a home, for Python, the command line and MCP alike."""

import re
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date as Date  # noqa: N812 (`date` is a parameter's name here)
from hashlib import sha256
from pathlib import Path
from types import TracebackType
from typing import Self, Unpack

from recall import config
from recall import home as homes
from recall.embed import Embedder, Reranker
from recall.embed.cross_encoder import CrossEncoder
from recall.errors import RecallError, UsageError
from recall.home import PathLike
from recall.ingest import additions, rebuilding, roots
from recall.ingest.indexer import Indexer
from recall.ingest.models import Loader, Models
from recall.records import (
    DEFAULT_ROOM,
    DEFAULT_WING,
    DRAWER_ID,
    PER_SOURCE,
    TOP_K,
    Hit,
    Mode,
    Passage,
    Results,
    Source,
    Turn,
)
from recall.reports import (
    Forgetting,
    IngestReport,
    Progress,
    Status,
    Transfer,
    Verification,
    no_progress,
)
from recall.search import filters as filtering
from recall.search.engine import Search
from recall.search.filters import FilterOptions, Names, names
from recall.search.query import Query
from recall.search.request import SIGNALS, Request
from recall.store import catalog, marks
from recall.store.databases import Databases
from recall.store.snapshot import Snapshot
from recall.upkeep import forgetting, freshness, health

__all__ = ["SIGNALS", "FilterOptions", "Recall"]


class Recall:
    """A home: by default `RECALL_HOME`, or else the user's data folder.

    Threads may share one object, and any number of processes may share one home.
    """

    def __init__(
        self,
        home: PathLike | None = None,
        *,
        embedder: Embedder | None = None,
        load_model: Loader | None = None,
        reranker: Reranker | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """`embedder` replaces the home's model. `load_model` makes whichever one it asks for."""
        self.home: Path = homes.locate(home)
        self.reranker = reranker or CrossEncoder(self.home / "models")
        self._databases = Databases(self.home)
        self._indexer = Indexer(self._databases, Models(self.home, embedder, load_model), progress)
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
        explain: bool = False,
        without: Names = None,
        **filters: Unpack[FilterOptions],
    ) -> Results:
        """The best drawers, with at most `per_source` from one source (0 for no limit).

        `now` is what "last week" is counted from. `without` switches off some of `SIGNALS`.
        """
        parsed, allowed = Query.parse(query, now), filtering.parse(filters)
        request = Request(
            parsed, mode, top_k, per_source, allowed, deep, explain, frozenset(names(without))
        )
        with self._lock:
            notes = self._indexer.prepare_to_read()
            found: list[Results] = []

            def find() -> Results:
                found.append(self._search(request))
                return found[-1]

            hits = freshness.checked(self._indexer, find, notes)
        return replace(
            found[-1], hits=hits, weak=found[-1].weak or not hits, notes=notes + found[-1].notes
        )

    def show(self, id: str, *, neighbors: int = 1, source: bool = False) -> Passage:
        """A drawer with `neighbors` drawers on each side, or with all of its source."""
        id = id.strip().lower()
        if not re.fullmatch(DRAWER_ID, id):
            raise UsageError(f"{id!r} is not a drawer's id; take one from a search.")
        if neighbors < 0:
            raise UsageError("neighbors must be 0 or more.")

        def find() -> Sequence[Hit]:
            with (index := self._databases.index).read():
                return catalog.around(index, int(id, 16), None if source else neighbors)

        with self._lock:
            drawers = freshness.checked(self._indexer, find, self._indexer.prepare_to_read())
        if not drawers:
            raise RecallError(f"There is no drawer {id}. Its text may have changed; search again.")
        return Passage(next(hit for hit in drawers if hit.id == id), drawers)

    def ingest(
        self,
        *paths: PathLike,
        wing: str | None = None,
        model: str | None = None,
        dry_run: bool = False,
        vectors: bool = True,
    ) -> IngestReport:
        """Indexes files and folders, or brings the index up to date with them."""
        resolved = [roots.resolve(path) for path in paths]
        if dry_run and not self._databases.exist:
            with tempfile.TemporaryDirectory() as scratch, self._sharing_models(scratch) as empty:
                return empty._indexer.ingest(resolved, wing, dry_run=True, with_vectors=False)
        with self._lock:
            if model and not dry_run:
                self._indexer.start_with_model(model)
            return self._indexer.ingest(resolved, wing, dry_run=dry_run, with_vectors=vectors)

    def sync(self, *, vectors: bool = True) -> IngestReport:
        """Brings the index up to date with everything ingested or added so far."""
        with self._lock:
            return self._indexer.sync(with_vectors=vectors)

    def rebuild(self, *, model: str | None = None, vectors: bool = True) -> IngestReport:
        """Makes the index again, even a damaged one, reusing the vectors that still hold.

        With another `model`, searches use the old vectors until the new ones are complete.
        """
        with self._lock:
            return rebuilding.rebuild(self._indexer, model, with_vectors=vectors)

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
        entry = additions.new_entry(
            id, wing=wing, room=room, title=title, when=date, tags=names(tags), text=text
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
        entry = additions.new_entry(
            id, wing=wing, room=room, title=title, when=date, tags=names(tags), turns=turns
        )
        with self._lock:
            self._indexer.add(entry)

    def forget(
        self,
        target: PathLike | None = None,
        *,
        wing: str | None = None,
        source: bool = False,
        soft: bool = False,
        dry_run: bool = False,
    ) -> Forgetting:
        """Erases a file, folder, added source, drawer (with `source`, all of its source) or wing.

        It stays out of later ingests. `soft` only hides it, and leaves the archive's copy.
        """
        with self._lock:
            self._indexer.prepare_to_read()
            named = forgetting.Target.parse(self._indexer.intake(), target, wing)
            return forgetting.forget(
                self._indexer, named, whole_source=source, soft=soft, dry_run=dry_run
            )

    def lift(self, target: PathLike | None = None, *, wing: str | None = None) -> Forgetting:
        """Undoes a `forget`, as far as the text is still in the archive or in its file."""
        with self._lock:
            return forgetting.lift(
                self._indexer, forgetting.Target.parse(self._indexer.intake(), target, wing)
            )

    def remove_root(self, path: PathLike) -> None:
        """Stops following a root. Its notes and code leave the index; its conversations stay."""
        with self._lock:
            self._indexer.drop_root(homes.real_path(path))

    def watch(self, stop: threading.Event | None = None) -> Iterator[IngestReport]:
        """Follows the roots until `stop` is set, with a report at the start and for each change."""
        from recall.upkeep import watching

        # Connections of its own, so that this object can answer searches meanwhile.
        with self._sharing_models(self.home) as own:
            yield from watching.watch(own._indexer, stop or threading.Event())

    def backup(self, file: PathLike) -> Transfer:
        """Copies all that cannot be made again into one file."""
        from recall.upkeep import backups

        with self._lock:
            return backups.backup(self._databases, Path(file).expanduser().absolute())

    def restore(self, file: PathLike, *, dry_run: bool = False) -> Transfer:
        """Adds what a backup has and this home lacks."""
        from recall.upkeep import backups

        with self._lock:
            return backups.restore(
                self._indexer, Path(file).expanduser().absolute(), dry_run=dry_run
            )

    def sources(self) -> Iterator[Source]:
        """Every indexed source with its drawers, read one at a time."""
        with self._lock:
            self._indexer.prepare_to_read()
            with (index := self._databases.index).read():
                headers = catalog.headers(index)
        for header in headers:
            with self._lock, (index := self._databases.index).read():
                source = catalog.load_source(index, header.key)
            if source:
                yield source

    def status(self) -> Status:
        with self._lock:
            return health.status(self._indexer)

    def verify(self) -> Verification:
        """Checks the postings and vectors against the stored text, and that against the files."""
        with self._lock:
            self._indexer.finish_additions()
            return health.verify(self._indexer)

    def within(self, path: PathLike) -> "Recall":
        """A home of its own for just that folder, up to date, and cached inside this one."""
        resolved = roots.resolve(path)
        forgotten = marks.load(self._databases.archive)
        cache = self.home / homes.FOLDER_CACHES / sha256(resolved.encode()).hexdigest()[:16]
        folder = self._sharing_models(cache)
        marks.add(folder._databases.archive, forgotten)
        folder.ingest(resolved)
        return folder

    def close(self) -> None:
        """Finishes the work that `add_document` and `add_conversation` put off."""
        self.__exit__(None, None, None)

    def _sharing_models(self, home: PathLike) -> "Recall":
        """Another object with this one's models and settings."""
        other = Recall(home, reranker=self.reranker, progress=self._indexer.progress)
        other._indexer.models = self._indexer.models
        return other

    def _search(self, request: Request) -> Results:
        settings = config.load(self._indexer.models.home)
        with (index := self._databases.index).read():
            self._snapshot = Snapshot.current(index, self._snapshot)
            return Search(
                self._snapshot, self._indexer.models.of_vectors, self.reranker, settings, request
            ).run()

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
