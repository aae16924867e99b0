"""Filling a home's index, each operation as its sequence of steps."""

from collections.abc import Sequence
from contextlib import closing, suppress

from recall import config, home
from recall.embed import Embedder
from recall.errors import BusyError, DamagedError, ModelUnavailableError, UsageError
from recall.ingest import additions, archived, embedding, mirror, roots
from recall.ingest.intake import Intake
from recall.ingest.privacy.forgotten import WHOLE
from recall.reports import IngestReport, Progress
from recall.store import entries, erasure, files, vectors
from recall.store.database import delete_database
from recall.store.databases import Databases
from recall.store.entries import Entry
from recall.store.index import Index

DRAFT_INDEX = "rebuilding.db"
# So few additions, left by a process that did not close, cost a search next to nothing.
_FEW_ADDITIONS = 20


class Indexer:
    def __init__(self, databases: Databases, embedder: Embedder, progress: Progress) -> None:
        self.databases, self.embedder, self.progress = databases, embedder, progress
        self.config_home = databases.folder
        self._added: list[str] = []  # the ids of our own additions that are not finished
        self._adding: Intake | None = None

    def intake(self, index: Index | None = None, *, dry_run: bool = False) -> Intake:
        settings = config.load(self.config_home)
        return Intake(
            self.databases.archive, index or self.databases.index, settings, dry_run=dry_run
        )

    def ingest(
        self, paths: Sequence[str], wing: str | None, *, dry_run: bool, with_vectors: bool
    ) -> IngestReport:
        if wing is not None and not wing.strip():
            raise UsageError("The wing's name is empty.")
        if not dry_run:
            self._refill()
        intake = self.intake(dry_run=dry_run)
        with intake.archive.write():
            plan = roots.including(intake.archive.roots(), intake.wings, paths, wing)
            if not dry_run:
                intake.archive.save_roots(plan.roots)
        report = mirror.mirror(intake, plan, self.progress)
        return report if dry_run else self._finish(report, with_vectors)

    def sync(self, *, with_vectors: bool) -> IngestReport:
        return self._finish(self._index_all_text(self.intake()), with_vectors)

    def refresh(self, paths: Sequence[str]) -> IngestReport:
        """Indexes by keyword some paths under the roots, which may have been deleted."""
        intake = self.intake()
        return mirror.mirror(
            intake, roots.Plan(intake.archive.roots(), roots.outermost(paths)), self.progress
        )

    def rebuild(self, *, with_vectors: bool) -> IngestReport:
        """Builds a new index beside the old one, which answers searches until it is replaced."""
        old = self.usable_index()
        path = self.databases.folder / DRAFT_INDEX
        with self.databases.exclusively("rebuild"):
            delete_database(path)
            home.create_private(path)
            try:
                with closing(Index(path)) as new:
                    new.start(complete=False)
                    report = self._index_all_text(self.intake(new))
                    self._reuse_vectors(old, new)
                    old.overwrite_with(new)
            finally:
                delete_database(path)
        return self._finish(report, with_vectors)

    def usable_index(self) -> Index:
        """The index, or an empty one in place of a file that cannot even be opened."""
        try:
            return self.databases.index
        except DamagedError:
            self.databases.archive.roots()  # raises if the damage is the archive's
            delete_database(self.databases.index_path)
            return self.databases.index

    def drop_root(self, path: str) -> None:
        """Its notes and code leave the index. Its conversations stay in the archive."""
        intake = self.intake()
        with intake.archive.write():
            listed = intake.archive.roots()
            if not any(root.path == path for root in listed):
                raise UsageError(f"{path} is not a root; `recall sources` lists them.")
            rest = [root for root in listed if root.path != path]
            known = files.stamps(intake.index, path, 0)
            mirror.remove(intake, [it for it in known if not roots.owner(rest, it)])
            intake.archive.save_roots(rest)
        if roots.owner(rest, path):
            self.refresh([path])
        erasure.erase_remains(intake.index)

    def add(self, entry: Entry) -> None:
        if not (self._added and self._adding and self._adding.index is self.databases.index):
            self._adding = self.intake()
        intake = self._adding
        intake.keep(additions.scrubbed(entry, intake.scrubber()), entries.put)
        if WHOLE in intake.hidden.of(entry.key, entry.origin, entry.wing):
            raise UsageError(
                f"{entry.origin!r} or its wing was forgotten; `forget --lift` undoes that."
            )
        self._added.append(entry.origin)

    def finish_additions(self) -> list[str]:
        """Does what `add` put off. Returns notes for the caller."""
        if not self._added:
            return []
        intake = self.intake()
        archived.catch_up(intake)
        vectors.free_unused(intake.index)
        origins, self._added = self._added, []
        return self.embed(vectors.backlog(intake.index, origins))[1]

    def embed(self, slots: Sequence[int], *, fetch: bool = True) -> tuple[int, list[str]]:
        """How many vectors were made, and why not if the model cannot be had."""
        try:
            if fetch:
                self.embedder.fetch()
            return embedding.embed(self.databases.index, self.embedder, slots, self.progress), []
        except ModelUnavailableError as error:
            return 0, [f"{error}. Search works by keyword only; `recall sync` tries again."]

    def prepare_to_read(self) -> list[str]:
        """Makes the index answer for all that was acknowledged, or says what it lacks."""
        notes = self._refill() + self.finish_additions()
        with (index := self.databases.index).read():
            waiting = entries.count_after(self.databases.archive, index.get("revision"))
        if 0 < waiting <= _FEW_ADDITIONS:
            with suppress(BusyError), index.waiting(0):
                archived.catch_up(self.intake())
                waiting = 0
        if waiting:
            notes.append(f"{waiting} added sources are not indexed yet; run `recall sync`.")
        return notes

    def _refill(self) -> list[str]:
        with (index := self.databases.index).read():
            if index.get("complete"):
                return []
        self._index_all_text(self.intake())
        return ["The index was missing or in an older format, so it was made again."]

    def _index_all_text(self, intake: Intake) -> IngestReport:
        report = mirror.mirror(intake, roots.everything(intake.archive.roots()), self.progress)
        with intake.index.write():
            intake.index.set("complete", True)
        return report

    def _finish(self, report: IngestReport, with_vectors: bool) -> IngestReport:
        index = self.databases.index
        vectors.free_unused(index)
        if with_vectors:
            report.embedded, notes = self.embed(vectors.backlog(index))
            report.notes += notes
        return report

    def _reuse_vectors(self, old: Index, new: Index) -> None:
        with suppress(DamagedError), old.read():
            if old.get("model") == self.embedder.name:
                for digests, sound in vectors.sound_vectors(old):
                    vectors.put(new, self.embedder.name, digests, sound)
