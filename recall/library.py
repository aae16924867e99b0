"""The reading side of a home, on which memory and context packs are built."""

import copy
import os
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from recall import config
from recall import home as homes
from recall.embed import Embedder, Reranker
from recall.embed.cross_encoder import CrossEncoder
from recall.errors import NotFoundError, UsageError
from recall.home import PathLike
from recall.ingest import placement, remote_models, roots
from recall.ingest.indexer import Indexer
from recall.ingest.models import Loader, Models
from recall.ingest.privacy.markings import is_in_private_folder
from recall.records import USER, Fact, agent_name
from recall.reports import Progress, Status, WingSummary, no_progress
from recall.search import filters as filtering
from recall.search.engine import Search
from recall.search.filters import FilterOptions, Names, names
from recall.search.query import Query
from recall.search.request import Request
from recall.store import catalog, record_table
from recall.store.databases import Databases
from recall.store.index import Index
from recall.store.local import LocalStore
from recall.store.protocol import Store, View
from recall.text.quoting import without_phrases
from recall.types import (
    DEFAULT_WING,
    DRAWER_ID,
    PER_SOURCE,
    TOP_K,
    Hit,
    Mode,
    Passage,
    Results,
    Source,
)
from recall.upkeep import freshness, health, named_facts
from recall.upkeep.freshness import Current, Found

if TYPE_CHECKING:
    from recall.store.timeline import Timeline


class Library:
    def __init__(
        self,
        home: PathLike | None = None,
        *,
        wings: Names = None,
        remote: str | None = None,
        author: str | None = None,
        embedder: Embedder | None = None,
        load_model: Loader | None = None,
        reranker: Reranker | None = None,
        progress: Progress = no_progress,
    ) -> None:
        """`wings` confines it to those. `remote` is a replica to read in place of the index.

        `author` signs what is remembered. `embedder` replaces the home's model, and `load_model`
        makes whichever one the home asks for.
        """
        self.home: Path = homes.locate(home)
        self.wings, self.author = names(wings), agent_name(author or USER)
        if wings is not None and not self.wings:
            raise UsageError("wings is empty; name some, or pass None for all.")
        self.remote = config.load(self.home).remote if remote is None else remote
        self.reranker = reranker or CrossEncoder(self.home / "models")
        databases = Databases(self.home)
        self.indexer = Indexer(databases, Models(self.home, embedder, load_model), progress)
        self.lock = threading.RLock()
        self._local = LocalStore(databases)
        self.store: Store = self._local
        if self.remote:
            from recall.store.postgres.replica import Replica

            self.store = Replica(self.remote)

    def search(
        self,
        query: str,
        top_k: int = TOP_K,
        *,
        mode: Mode = "hybrid",
        deep: bool = False,
        per_source: int = PER_SOURCE,
        now: date | None = None,
        prefer: str | None = None,
        explain: bool = False,
        without: Names = None,
        **filters: Unpack[FilterOptions],
    ) -> Results:
        """The best drawers, with at most `per_source` from one source (0 for no limit).

        `now` is what "last week" is counted from. The wing `prefer` wins where it is close.
        `without` switches off some of `SIGNALS`.
        """
        request = Request(
            Query.parse(query, now),
            mode,
            top_k,
            per_source,
            filters=filtering.parse(filters),
            deep=deep,
            explain=explain,
            without=frozenset(names(without)),
            prefer=prefer,
            confinement=self.wings,
        )
        current = self.current(lambda: self._search(request), lambda results: results.hits)
        return replace(
            current.found,
            hits=current.hits,
            weak=current.found.weak or not current.hits,
            notes=current.notes + current.found.notes,
            facts=self._facts(request, now),
        )

    def show(self, id: str, *, neighbors: int = 1, source: bool = False) -> Passage:
        """A drawer with `neighbors` drawers on each side, or with all of its source."""
        id = id.strip().lower()
        if not re.fullmatch(DRAWER_ID, id):
            raise UsageError(f"{id!r} is not a drawer's id; take one from a search.")
        if neighbors < 0:
            raise UsageError("neighbors must be 0 or more.")

        def find() -> Sequence[Hit]:
            with self.viewing() as view:
                drawers = view.around(int(id, 16), None if source else neighbors)
            return [hit for hit in drawers if self.sees(hit.wing)]

        drawers = self.current(find, tuple).hits
        if not drawers:
            raise NotFoundError(
                f"There is no drawer {id}. Its text may have changed; search again."
            )
        return Passage(next(hit for hit in drawers if hit.id == id), drawers)

    def drawer(self, id: str) -> Hit | None:
        try:
            return self.show(id, neighbors=0).hit
        except NotFoundError:
            return None

    def nearest(
        self,
        text: str,
        count: int,
        *,
        least: float,
        per_source: int = 1,
        **filters: Unpack[FilterOptions],
    ) -> list[Hit]:
        """The drawers whose cosine with a passage is at `least` that. None, without a model."""
        if not (query := without_phrases(text)):
            return []
        found = self.search(
            query, count, mode="semantic", per_source=per_source, explain=True, **filters
        )
        near = (hit for hit in found if (hit.explain or {}).get("cosine", -1) >= least)
        return [replace(hit, explain=None) for hit in near]

    def status(self) -> Status:
        with self.lock:
            if not (self.remote or self.wings):
                return health.status(self.indexer)
            notes = [] if self.remote else self.indexer.prepare_to_read()
            with self.viewing() as view:
                return health.status_of_wings(str(self.home), view, self.wings, notes)

    def timeline(self, count: int = TOP_K, **filters: Unpack[FilterOptions]) -> "Current[Timeline]":
        """How many of this home's sources each month has, and the newest of them."""
        from recall.store.timeline import timeline

        def find() -> "Timeline":
            with self._local.viewing() as snapshot:
                allowed = filtering.resolve(
                    filtering.parse(filters), snapshot.wings, self.wings, []
                )
                return timeline(snapshot, allowed, count)

        return self.current(find, lambda found: found.newest)

    def sources(self) -> Iterator[Source]:
        """Every source of this home's index with its drawers, read one at a time."""
        with self.reading() as index:
            keys = [it.key for it in catalog.headers(index) if self.sees(it.wing)]
        for key in keys:
            with self.reading() as index:
                source = catalog.load_source(index, key)
            if source:
                yield source

    def project(self, folder: PathLike | None = None, *, claim: bool = False) -> str | None:
        """The wing that work in the folder (by default the current one) belongs to, if any.

        `claim` it before writing there, so that no other folder of that name can take it.
        """
        with self.lock, suppress(FileNotFoundError):  # the current folder may have been deleted
            path = homes.real_path(folder or os.getcwd())
            if claim and is_in_private_folder(path):
                raise UsageError(f"{path} is marked private, so nothing said in it is kept.")
            archive = self.indexer.databases.archive
            root = roots.owner(archive.roots(), path)
            wing = placement.known_project(archive, path, root, claim=claim)
            return wing if wing and self.sees(wing) else None
        return None

    def acting_as(self, author: str) -> Self:
        """The same open home, signing what it remembers with another name."""
        other = copy.copy(self)
        other.author = agent_name(author)
        return other

    def sees(self, wing: str) -> bool:
        return filtering.is_among(wing, self.wings)

    @property
    def default_wing(self) -> str:
        """For a record that is made outside any project."""
        return self.wings[0] if self.wings else DEFAULT_WING

    def narrowed(self, wings: Names) -> Self:
        """The same open home, confined to some of its own wings. A mistyped one is refused."""
        if not (wanted := names(wings)):
            return self
        with self.reading() as index:
            visible = [it.name for it in catalog.wings(index) if self.sees(it.name)]
        other = copy.copy(self)
        other.wings = filtering.existing_wings(wanted, visible)
        return other

    def memory_notes(self) -> list[str]:
        """A record that is broken would otherwise pass for one that was never made."""
        with self.lock:
            count = record_table.count_broken(self.indexer.databases.index)
        return (
            [f"Broken files in memory/ were left out ({count}); see `recall status`."]
            if count
            else []
        )

    def visible_wings(self) -> list[WingSummary]:
        """Those that a search can reach."""
        with self.lock:
            if not self.remote:
                self.indexer.prepare_to_read()
            with self.viewing() as view:
                return [wing for wing in view.wings if self.sees(wing.name)]

    @contextmanager
    def reading(self) -> Iterator[Index]:
        """This home's index, up to date, at one moment. The caller minds `sees`."""
        with self.lock:
            self.indexer.prepare_to_read()
            with (index := self.indexer.databases.index).read():
                yield index

    @contextmanager
    def viewing(self) -> Iterator[View]:
        """The store that searches read, at one moment. The caller minds `sees`."""
        with self.lock, self.store.viewing() as view:
            yield view

    def current(
        self, find: Callable[[], Found], hits_of: Callable[[Found], Sequence[Hit]]
    ) -> Current[Found]:
        """What `find` gives once the index agrees with the files. A replica's are elsewhere."""
        with self.lock:
            if self.remote:
                return Current(found := find(), tuple(hits_of(found)), [])
            current = freshness.checked(self.indexer, find, hits_of)
            return replace(current, notes=current.notes + self.memory_notes())

    def _search(self, request: Request) -> Results:
        settings = config.load(self.indexer.models.home)
        with self.viewing() as view:
            return Search(view, self._embedder_of, self.reranker, settings, request).run()

    def _facts(self, request: Request, now: date | None) -> tuple[Fact, ...]:
        if self.remote:
            return ()

        def is_seen(wing: str) -> bool:
            return self.sees(wing) and filtering.is_among(wing, request.filters.wings)

        day = date.fromordinal((now or date.today()).toordinal())
        with self.lock:
            return tuple(named_facts.named_in(self.indexer, request.query.text, day, is_seen))

    def _embedder_of(self, name: str) -> Embedder:
        if self.remote:
            return remote_models.embedder_for(self.indexer, name)
        return self.indexer.models.of_vectors(name)
