"""The writing operations on a home, each as its sequence of steps."""

from collections.abc import Sequence
from contextlib import closing, suppress

from recall import home
from recall.embed import Embedder
from recall.errors import BusyError, DamagedError, ModelUnavailableError, RecallError, UsageError
from recall.ingest import archived, embedding, roots
from recall.ingest.mirror import mirror
from recall.reports import IngestReport, Progress
from recall.store import vectors
from recall.store.archive import Entry
from recall.store.database import delete_database
from recall.store.databases import Databases
from recall.store.index import Index

# So few additions, left by a process that did not close, cost a search next to nothing.
_FEW_ADDITIONS = 20


class Indexer:
    def __init__(self, databases: Databases, embedder: Embedder, progress: Progress) -> None:
        self._databases, self._embedder, self._progress = databases, embedder, progress
        self._added: list[str] = []  # the keys of our own additions that are not finished

    def ingest(
        self, paths: Sequence[str], wing: str | None, *, dry_run: bool, with_vectors: bool
    ) -> IngestReport:
        if wing is not None and not wing.strip():
            raise UsageError("The wing's name is empty.")
        archive, index = self._databases.archive, self._databases.index
        if not dry_run:
            self._refill(index)
        with archive.write():
            plan = roots.including(archive.roots(), archive.folder_names(), paths, wing)
            if not dry_run:
                archive.save_roots(plan.roots)
        report = self._index_text(index, plan, dry_run=dry_run)
        return self._index_vectors(index, report) if with_vectors and not dry_run else report

    def sync(self, *, with_vectors: bool) -> IngestReport:
        index = self._databases.index
        report = self._index_all_text(index)
        return self._index_vectors(index, report) if with_vectors else report

    def rebuild(self, *, with_vectors: bool) -> IngestReport:
        """Builds a new index beside the old one, which answers searches until it is replaced."""
        try:
            old = self._databases.index
        except DamagedError:
            self._databases.archive.roots()  # raises if the damage is the archive's
            delete_database(self._databases.index_path)
            return self.sync(with_vectors=with_vectors)
        path = self._databases.folder / "rebuilding.db"
        with self._databases.exclusively("rebuild"):
            delete_database(path)
            home.create_private(path)
            try:
                with closing(Index(path)) as new:
                    new.start(complete=False)
                    report = self._index_all_text(new)
                    self._reuse_vectors(old, new)
                    old.overwrite_with(new)
            finally:
                delete_database(path)
        return self._index_vectors(old, report) if with_vectors else report

    def add(self, entry: Entry) -> None:
        _ = self._databases.index  # a home that is refused must be refused before it is written to
        self._databases.archive.put(entry)
        self._added.append(entry.key)

    def finish_additions(self, *, with_vectors: bool = True) -> list[str]:
        """Does what `add` put off. Returns notes for the caller."""
        if not self._added:
            return []
        index = self._databases.index
        archived.catch_up(self._databases.archive, index)
        vectors.free_unused(index)
        keys, self._added = self._added, []
        try:
            if with_vectors:
                embedding.embed(index, self._embedder, vectors.backlog(index, keys), self._progress)
        except ModelUnavailableError as error:
            return [_without_vectors(error)]
        return []

    def prepare_to_read(self) -> list[str]:
        """Makes the index answer for all that was acknowledged, or says what it lacks."""
        archive, index = self._databases.archive, self._databases.index
        notes = self._refill(index) + self.finish_additions()
        with index.read():
            waiting = archive.count_after(index.get("revision"))
        if 0 < waiting <= _FEW_ADDITIONS:
            with suppress(BusyError), index.without_waiting():
                archived.catch_up(archive, index)
                waiting = 0
        if waiting:
            notes.append(f"{waiting} added sources are not indexed yet; run `recall sync`.")
        return notes

    def _refill(self, index: Index) -> list[str]:
        with index.read():
            if index.get("complete"):
                return []
        self._index_all_text(index)
        return ["The index was missing or in an older format, so it was made again."]

    def _index_all_text(self, index: Index) -> IngestReport:
        report = self._index_text(index, roots.everything(self._databases.archive.roots()))
        with index.write():
            index.set("complete", True)
        return report

    def _index_text(self, index: Index, plan: roots.Plan, *, dry_run: bool = False) -> IngestReport:
        report = IngestReport(dry_run=dry_run)
        mirror(index, plan, report, self._progress)
        if not dry_run:
            archived.catch_up(self._databases.archive, index)
            vectors.free_unused(index)
        return report

    def _index_vectors(self, index: Index, report: IngestReport) -> IngestReport:
        try:
            slots = vectors.backlog(index)
            report.embedded = embedding.embed(index, self._embedder, slots, self._progress)
        except ModelUnavailableError as error:
            report.notes.append(_without_vectors(error))
        return report

    def _reuse_vectors(self, old: Index, new: Index) -> None:
        with suppress(DamagedError), old.read():
            if old.get("model") == self._embedder.name:
                for digests, sound in vectors.sound_vectors(old):
                    vectors.put(new, self._embedder.name, digests, sound)


def _without_vectors(error: RecallError) -> str:
    return f"{error}. Search works by keyword only; `recall sync` tries again."
