"""The one way into the archive and the index, where the user's rules are applied."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from recall.config import Config
from recall.ingest.additions import is_added
from recall.ingest.placement import Wings, room_by_rule
from recall.ingest.privacy import forgotten, passages
from recall.ingest.privacy.forgotten import WHOLE, Forgotten
from recall.ingest.privacy.markings import is_in_private_folder
from recall.ingest.privacy.scrubbing import Scrubber
from recall.store import entries, marks, segments, sources
from recall.store.archive import Archive
from recall.store.entries import Entry
from recall.store.index import Index
from recall.store.sources import Analyzed
from recall.types import Source, Turn

BATCH = 4096  # files and drawers in a transaction


class Intake:
    """In a dry run it writes nothing."""

    def __init__(
        self, archive: Archive, index: Index, config: Config, *, dry_run: bool = False
    ) -> None:
        self.archive, self.index, self.config, self.dry_run = archive, index, config, dry_run
        self.wings = Wings(archive, dry_run=dry_run)
        self._is_private_folder = cache(is_in_private_folder)
        self._marks_version: int | None = None
        self._load_marks()

    def scrubber(self) -> Scrubber:
        return Scrubber(self.config.privacy.allow)

    def is_private(self, entry: Entry) -> bool:
        return is_held_in_private(entry, self._is_private_folder)

    def shows(self, entry: Entry) -> bool:
        """Whether an archived entry belongs in the index."""
        return not (
            self.is_private(entry) or WHOLE in self.hidden.of(entry.key, entry.origin, entry.wing)
        )

    def keep(self, entry: Entry, store: Callable[[Archive, Entry], object] = entries.merge) -> bool:
        """Archives what is not forgotten of an entry. False if all of it is."""
        with self.archive.read() if self.dry_run else self.archive.write():
            self._load_marks()
            hashes = self.erased.of(entry.key, entry.origin, entry.wing)
            if WHOLE not in hashes and not self.dry_run:
                store(self.archive, without_forgotten(entry, hashes) if hashes else entry)
        return WHOLE not in hashes

    def commit(self, batch: Sequence[Source], write: Callable[[list[Analyzed]], None]) -> None:
        """Calls `write` in a transaction, with what may be indexed of the sources.

        They are analyzed before the lock is taken, so a `forget` in between means doing it again.
        """
        while not self.dry_run:
            analyzed = [sources.analyze(it) for it in map(self._admitted, batch) if it]
            with self.index.write():
                if not self._load_marks():
                    write(analyzed)
                    break
        if not self.dry_run:
            segments.tidy(self.index)

    def _admitted(self, source: Source) -> Source | None:
        if not is_added(source.key) and (room := room_by_rule(self.config.rooms, source)):
            source = replace(source, room=room)
        return self.hidden.applied_to(source)

    def _load_marks(self) -> bool:
        """Whether there were new ones."""
        version = marks.version(self.archive)
        if version == self._marks_version:
            return False
        found = marks.load(self.archive)
        self.hidden, self.erased = Forgotten(found), Forgotten(it for it in found if not it.soft)
        self._marks_version = version
        return True


def is_held_in_private(
    entry: Entry, is_private_folder: Callable[[str], bool] = is_in_private_folder
) -> bool:
    """Whether a conversation was held, or its file lies, in a folder that is marked private."""
    folders = filter(None, (entry.folder, entry.agent and os.path.dirname(entry.origin)))
    return any(map(is_private_folder, folders))


def without_forgotten(entry: Entry, hashes: set[int]) -> Entry:
    def cleared(turn: Turn) -> Turn:
        voice = forgotten.voice(turn.speaker, turn.time.isoformat() if turn.time else None)
        return replace(turn, text=passages.without(turn.text, hashes, voice))

    return replace(
        entry,
        title=" ".join(forgotten.labels_without([entry.title], hashes)),
        text=entry.text and passages.without(entry.text, hashes),
        turns=list(map(cleared, entry.turns)),
        copy=entry.copy and forgotten.document_without(entry.copy, hashes),
    )
