"""Filling a home's index, each operation as its sequence of steps."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from recall import config
from recall.embed import Embedder
from recall.errors import BusyError, ModelUnavailableError, RecallError, UnwritableError, UsageError
from recall.ingest import additions, archived, embedding, mirror, remembered, roots, tally
from recall.ingest.intake import Intake
from recall.ingest.models import Models
from recall.ingest.privacy.forgotten import WHOLE
from recall.records import FOLDERS
from recall.reports import IngestReport, Progress
from recall.store import entries, erasure, files, vectors
from recall.store.databases import Databases
from recall.store.entries import Entry
from recall.store.index import Index

# So few additions, left by a process that did not close, cost a search next to nothing.
_FEW_ADDITIONS = 20
MOST_EMBEDDED = 64  # while a reader waits; any more are left to `sync`


class Indexer:
    def __init__(self, databases: Databases, models: Models, progress: Progress) -> None:
        self.databases, self.models, self.progress = databases, models, progress
        self._added: list[str] = []  # the ids of our own additions that are not finished
        self._adding: Intake | None = None

    def intake(self, index: Index | None = None, *, dry_run: bool = False) -> Intake:
        settings = config.load(self.models.home)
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
        return report if dry_run else self.finish(report, with_vectors)

    def sync(self, *, with_vectors: bool) -> IngestReport:
        return self.finish(self.index_all_text(), with_vectors)

    def refresh(self, paths: Sequence[str]) -> IngestReport:
        """Indexes by keyword some paths under the roots, which may have been deleted."""
        intake = self.intake()
        return mirror.mirror(
            intake, roots.Plan(intake.archive.roots(), roots.outermost(paths)), self.progress
        )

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
        # Kept between calls, since making one costs as much as adding a short document.
        intake, archive, index = self._adding, self.databases.archive, self.databases.index
        if not (intake and self._added and intake.archive is archive and intake.index is index):
            intake = self._adding = self.intake()
        entry = additions.scrubbed(entry, intake.scrubber())
        intake.keep(entry, entries.put)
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

    def start_with_model(self, name: str) -> None:
        """For `ingest --model`, which can choose a model but not change one."""
        wanted, stored = self.models.requested(name), vectors.model_of(self.databases.index)
        if stored and stored.name != wanted.name:
            raise UsageError(
                f"The vectors are those of {stored.name}; `recall rebuild --model` changes that."
            )
        self.choose_model(wanted)

    def choose_model(self, embedder: Embedder) -> None:
        """Only once it has proved to work, so that a typing error changes nothing."""
        try:
            embedder.fetch()
            embedder.embed_query("a test")
        except ModelUnavailableError as error:
            raise RecallError(f"{error}; nothing was changed.") from error
        with (archive := self.databases.archive).write():
            archive.set("model", embedder.name)

    def embed(self, slots: Sequence[int], *, fetch: bool = True) -> tuple[int, list[str]]:
        """How many vectors were made, and notes: why not all, if the model failed."""
        made, index = 0, self.databases.index
        notes: list[str] = []
        if not slots and not vectors.model_of(index):
            return made, notes
        try:
            embedder = self.models.for_drawers(self.databases.archive, index, notes)
            if fetch:
                embedder.fetch()
            for count in self.embed_with(embedder, index, slots):
                made += count
        except ModelUnavailableError as error:
            notes.append(f"{error}. New text is found by keyword only; `recall sync` tries again.")
        return made, notes

    def embed_with(self, embedder: Embedder, index: Index, slots: Sequence[int]) -> Iterator[int]:
        for seen, made in embedding.embed(index, embedder, slots):
            self.progress("Embedding", seen, len(slots))
            yield made

    def prepare_to_read(self) -> list[str]:
        """Makes the index answer for all that was acknowledged, or says what it lacks."""
        notes = self._refill() + self.finish_additions()
        if stirred := remembered.stirred(self.databases.archive, self.databases.index):
            self.follow_memory(stirred, wait=0)  # whoever holds the lock indexes what it writes
        with (index := self.databases.index).read():
            waiting = entries.count_after(self.databases.archive, index.get("revision"))
        if 0 < waiting <= _FEW_ADDITIONS:
            with suppress(BusyError, UnwritableError), index.waiting(0):
                archived.catch_up(self.intake())
                waiting = 0
        if waiting:
            notes.append(f"{waiting} added sources are not indexed yet; run `recall sync`.")
        return notes

    def follow_memory(self, folders: Iterable[str] = FOLDERS, wait: int = 5) -> None:
        """Indexes the records that were changed by hand, unless that means a longer wait."""
        archive, index = self.databases.archive, self.databases.index
        with suppress(BusyError, UnwritableError), archive.waiting(wait), index.waiting(wait):
            if paths := remembered.catch_up(self.intake(), folders):
                vectors.free_unused(index)
                self.embed(vectors.backlog(index, paths)[:MOST_EMBEDDED], fetch=False)

    def _refill(self) -> list[str]:
        with (index := self.databases.index).read():
            if index.get("complete"):
                return []
        self.index_all_text()
        return ["The index was missing or in an older format, so it was made again."]

    def index_all_text(self, index: Index | None = None) -> IngestReport:
        intake = self.intake(index)
        report = mirror.mirror(intake, roots.everything(intake.archive.roots()), self.progress)
        remembered.catch_up(intake)
        report.skipped += tally.remarks(
            files.remarkable(intake.index, str(remembered.folder_of(intake.archive)))
        )[0]
        with intake.index.write():
            intake.index.set("complete", True)
        return report

    def finish(self, report: IngestReport, with_vectors: bool) -> IngestReport:
        index = self.databases.index
        vectors.free_unused(index)
        if with_vectors:
            report.embedded, notes = self.embed(vectors.backlog(index))
            report.notes += notes
        return report
