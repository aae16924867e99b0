"""`Recall`: the one door to a home, for Python, the command line and MCP alike."""

import os
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date as Date  # noqa: N812 (`date` is a parameter's name here)
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, BinaryIO, Self, TextIO, Unpack

from recall import home as homes
from recall.errors import UsageError
from recall.home import PathLike
from recall.ingest import additions, roots
from recall.ingest.indexer import Indexer
from recall.library import Library
from recall.reports import Forgetting, IngestReport, Transfer, Verification
from recall.search.filters import FilterOptions, Names, names
from recall.search.request import SIGNALS
from recall.store import marks
from recall.types import BUDGET, DEFAULT_ROOM, DEFAULT_WING, TOP_K, Turn
from recall.upkeep import health

if TYPE_CHECKING:
    from recall.context.packs import Pack
    from recall.context.related import Related
    from recall.context.resuming import Resumption
    from recall.memory.checking.findings import Checked
    from recall.memory.facts import Facts
    from recall.memory.feedback import Verdict
    from recall.memory.handoffs import Handoffs
    from recall.memory.lessons import Lessons
    from recall.memory.reviewing.outcome import Review
    from recall.memory.tracing import Trace
    from recall.memory.writing import Saved
    from recall.records import Feedback, Note
    from recall.store.journal import Change
    from recall.upkeep.pushing import Push

__all__ = ["SIGNALS", "FilterOptions", "Recall"]


class Recall(Library):
    """A home: by default `RECALL_HOME`, or else the user's data folder.

    Threads may share one object, and any number of processes may share one home.
    What a search does not need is imported when it is first used.
    """

    def context(
        self,
        task: str,
        budget: int = BUDGET,
        *,
        prefer: str | None = None,
        folder: PathLike | None = None,
        now: Date | None = None,
        **filters: Unpack[FilterOptions],
    ) -> "Pack":
        """The most useful passages that fit the budget of tokens, each with its citation."""
        from recall.context.packs import pack

        return pack(self, task, budget, prefer=prefer, folder=folder, now=now, **filters)

    def resume(
        self,
        name: str | None = None,
        *,
        folder: PathLike | None = None,
        since: Date | str | None = None,
        all: bool = False,
        agent: str | None = None,
        budget: int = BUDGET,
        without_session: str | None = None,
    ) -> "Resumption":
        """Where work on a project stopped: the one named, or else that of the folder."""
        from recall.context.resuming import resume

        return resume(
            self,
            name,
            folder=folder,
            since=since,
            all=all,
            agent=agent,
            budget=budget,
            without_session=without_session,
        )

    def related(self, id: str, top_k: int = TOP_K) -> "Related":
        """A drawer's similar passages, links, backlinks and tunnels to other wings."""
        from recall.context.related import related

        return related(self, id, top_k)

    def remember(
        self,
        text: str,
        *,
        wing: str | None = None,
        room: str | None = None,
        tags: Names = None,
        importance: int | None = None,
        kind: str | None = None,
        replaces: str | None = None,
        why: str | None = None,
    ) -> "Saved[Note]":
        """Keeps a note in `memory/`. The note that it `replaces` becomes history."""
        from recall.memory.notes import remember

        fields = {"room": room, "tags": ",".join(names(tags)) or None, "importance": importance}
        return remember(self, text, wing, why, **fields, kind=kind, replaces=replaces)

    @property
    def facts(self) -> "Facts":
        from recall.memory.facts import Facts

        return Facts(self)

    @property
    def lessons(self) -> "Lessons":
        from recall.memory.lessons import Lessons

        return Lessons(self)

    @property
    def handoffs(self) -> "Handoffs":
        from recall.memory.handoffs import Handoffs

        return Handoffs(self)

    def check(
        self,
        text: str,
        *,
        wing: str | None = None,
        as_of: Date | str | None = None,
        front_matter: bool = True,
    ) -> "Checked":
        """Reads a draft against the facts, among which notes' `front_matter` can count."""
        from recall.memory.checking.checker import check

        return check(self, text, wing=wing, as_of=as_of, front_matter=front_matter)

    def review(self, *, wing: str | None = None, dry_run: bool = False) -> "Review":
        """Proposes lessons from the user's corrections, and points out those that are in doubt."""
        from recall.memory.reviewing.reviewer import review

        return review(self, wing=wing, dry_run=dry_run)

    def feedback(
        self,
        id: str,
        verdict: "Verdict" = "right",
        *,
        query: str | None = None,
        trace: int | None = None,
    ) -> "Saved[Feedback]":
        """Marks a hit right or wrong for a query or a traced search, or a hit or file missed."""
        from recall.memory.feedback import record

        return record(self, id, verdict, query, trace)

    def judged(self) -> "list[Feedback]":
        """All feedback, a record for each query."""
        from recall.memory.feedback import all_of

        return all_of(self)

    def log(self, record: str | None = None, limit: int = 20) -> "list[Change]":
        """The latest changes to `memory/`, or to one record, newest first."""
        from recall.memory.history import log

        return log(self, record, limit)

    def undo(self, change: str | None = None, *, why: str | None = None) -> "Change":
        """Reverts a change, a record's latest, or by default this author's latest."""
        from recall.memory.history import undo

        return undo(self, change, why)

    @cached_property
    def trace(self) -> "Trace":
        """What agents asked, and what they were told."""
        from recall.memory.tracing import Trace

        return Trace(self)

    def push(
        self,
        url: str,
        wings: Names = None,
        *,
        all: bool = False,
        shards: Names = None,
        dry_run: bool = False,
    ) -> "Push":
        """Brings a replica on PostgreSQL up to date with some wings, or with all.

        `shards` are the URLs of servers to spread a new replica over.
        """
        from recall.upkeep import pushing

        with self._whole_home() as indexer:
            return pushing.push(indexer, url, names(wings), all, dry_run, names(shards))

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
        if dry_run and not self.indexer.databases.exist:
            with tempfile.TemporaryDirectory() as scratch, self._sharing_models(scratch) as empty:
                return empty.indexer.ingest(resolved, wing, dry_run=True, with_vectors=False)
        with self._whole_home() as indexer:
            if model and not dry_run:
                indexer.start_with_model(model)
            return indexer.ingest(resolved, wing, dry_run=dry_run, with_vectors=vectors)

    def sync(self, *, vectors: bool = True) -> IngestReport:
        """Brings the index up to date with everything ingested or added so far."""
        with self._whole_home() as indexer:
            return indexer.sync(with_vectors=vectors)

    def rebuild(self, *, model: str | None = None, vectors: bool = True) -> IngestReport:
        """Makes the index again, even a damaged one, reusing the vectors that still hold.

        With another `model`, searches use the old vectors until the new ones are complete.
        """
        from recall.ingest import rebuilding

        with self._whole_home() as indexer:
            return rebuilding.rebuild(indexer, model, with_vectors=vectors)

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
        with self._whole_home() as indexer:
            indexer.add(entry)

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
        with self._whole_home() as indexer:
            indexer.add(entry)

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
        from recall.upkeep import forgetting

        with self._whole_home() as indexer:
            indexer.prepare_to_read()
            named = forgetting.Target.parse(indexer.intake(), target, wing)
            return forgetting.forget(
                indexer, named, whole_source=source, soft=soft, dry_run=dry_run
            )

    def hide(self, record: str) -> Forgetting:
        """A soft `forget` that reaches only records in `memory/`: what an agent may do."""
        from recall.memory.history import hide

        return hide(self, record)

    def lift(self, target: PathLike | None = None, *, wing: str | None = None) -> Forgetting:
        """Undoes a `forget`, as far as the text is still in the archive or in its file."""
        from recall.upkeep import forgetting

        with self._whole_home() as indexer:
            return forgetting.lift(indexer, forgetting.Target.parse(indexer.intake(), target, wing))

    def remove_root(self, path: PathLike) -> None:
        """Stops following a root. Its notes and code leave the index; its conversations stay."""
        with self._whole_home() as indexer:
            indexer.drop_root(homes.real_path(path))

    def watch(self, stop: threading.Event | None = None) -> Iterator[IngestReport]:
        """Follows the roots until `stop` is set, with a report at the start and for each change."""
        from recall.upkeep import watching

        # Connections of its own, so that this object can answer searches meanwhile.
        with self._sharing_models(self.home) as own:
            yield from watching.watch(own.indexer, stop or threading.Event())

    def backup(self, file: PathLike) -> Transfer:
        """Copies all that cannot be made again into one file."""
        from recall.upkeep import backups

        with self._whole_home() as indexer:
            return backups.backup(indexer.databases, _absolute(file))

    def restore(self, file: PathLike, *, dry_run: bool = False) -> Transfer:
        """Adds what a backup has and this home lacks."""
        from recall.upkeep import backups

        with self._whole_home() as indexer:
            return backups.restore(indexer, _absolute(file), dry_run=dry_run)

    def export(
        self, target: PathLike | TextIO, wings: Names = None, *, markdown: bool = False
    ) -> Transfer:
        """Writes the wings (by default all) as JSON Lines, or as a folder of Markdown files."""
        from recall.upkeep.exports.exporting import export

        file = _absolute(target) if isinstance(target, str | os.PathLike) else target
        with self.lock:
            report = export(self.indexer, file, self.narrowed(wings).sees, markdown)
        report.notes += self.memory_notes()
        return report

    def import_(self, source: PathLike | BinaryIO, *, vectors: bool = True) -> Transfer:
        """Adds what an export has and this home lacks."""
        from recall.upkeep.exports.importing import import_

        file = _absolute(source) if isinstance(source, str | os.PathLike) else source
        with self._whole_home() as indexer:
            return import_(indexer, file, with_vectors=vectors)

    def verify(self) -> Verification:
        """Checks the postings and vectors against the stored text, and that against the files."""
        with self._whole_home() as indexer:
            indexer.finish_additions()
            return health.verify(indexer)

    def within(self, path: PathLike) -> "Recall":
        """A home of its own for just that folder, up to date, and cached inside this one."""
        resolved = roots.resolve(path)
        with self._whole_home() as indexer:
            forgotten = marks.load(indexer.databases.archive)
        cache = self.home / homes.FOLDER_CACHES / sha256(resolved.encode()).hexdigest()[:16]
        folder = self._sharing_models(cache)
        marks.add(folder.indexer.databases.archive, forgotten)
        folder.ingest(resolved)
        return folder

    def close(self) -> None:
        """Finishes the work that `add_document` and `add_conversation` put off."""
        with self.lock:
            try:
                self.indexer.finish_additions()
            finally:
                self._release()

    @contextmanager
    def _whole_home(self) -> Iterator[Indexer]:
        """For work that is not kept to some wings, and so could reach others' text."""
        if self.wings:
            raise UsageError("This needs the whole home, but it was opened with `wings`.")
        with self.lock:
            yield self.indexer

    def _release(self) -> None:
        with self.lock:
            if "trace" in vars(self):
                self.trace.close()
            self.store.close()
            self.indexer.databases.close()

    def _sharing_models(self, home: PathLike) -> "Recall":
        """Another object with this one's models and settings."""
        other = Recall(home, remote="", reranker=self.reranker, progress=self.indexer.progress)
        other.indexer.models = self.indexer.models
        return other

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self.close()
        else:
            self._release()


def _absolute(path: PathLike) -> Path:
    return Path(path).expanduser().absolute()
