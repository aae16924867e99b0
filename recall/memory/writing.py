"""The one write path: check, scrub, write the files, journal, index."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from recall.errors import NotFoundError, RecallError, UsageError
from recall.ingest import record_reading, remembered
from recall.library import Library
from recall.records import Record
from recall.store import journal, record_fields, record_files, record_table, vectors
from recall.store.journal import Change, Edit
from recall.text.display import shortened
from recall.types import Hit

R = TypeVar("R", bound=Record)

_SUMMARY = 100


@dataclass(frozen=True)
class Saved(Generic[R]):
    """`new` is false if the same had been said before. `similar` holds close matches."""

    record: R
    new: bool
    notes: list[str] = field(default_factory=list)
    similar: tuple[Hit, ...] = ()

    @property
    def id(self) -> str:
        return self.record.id

    def to_json(self) -> dict[str, Any]:
        similar = [hit.to_json() for hit in self.similar]
        return self.record.to_json() | {"new": self.new, "similar": similar, "notes": self.notes}


@contextmanager
def changing(library: Library, action: str, why: str | None = None) -> Iterator["Draft"]:
    """Whatever is put into the draft is one change, made when the block ends without an error."""
    indexer = library.indexer
    with library.lock:
        indexer.prepare_to_read()
        with remembered.locked(indexer.databases.archive) as folder:
            draft = Draft(library, folder)
            yield draft
            paths = draft.commit(action, why)
        if slots := paths and vectors.backlog(indexer.databases.index, paths):
            try:
                draft.notes += indexer.embed(slots)[1]
            except RecallError as error:  # the change is made, so the caller must not try again
                draft.notes.append(f"It is found by keyword only for now: {error}")
        vectors.free_unused(indexer.databases.index)
        if paths and library.remote:
            draft.notes.append("Searches read the replica, which gets this with `recall push`.")


def records_of(library: Library, kind: type[R], wing: str | None = None) -> list[R]:
    """All of a type that the caller may see, as their files are now, oldest first."""
    with library.lock:
        library.indexer.prepare_to_read()
        library.indexer.follow_memory([kind.folder])
        found = record_table.of_type(library.indexer.databases.index, kind)
    return [it for it in found if library.sees(it.wing) and is_in(it, wing)]


def is_in(record: Record, wing: str | None) -> bool:
    return wing is None or record.wing.casefold() == wing.casefold()


class Draft:
    def __init__(self, library: Library, folder: Path) -> None:
        self.library, self.folder, self.intake = library, folder, library.indexer.intake()
        self.notes: list[str] = []
        self.edits: list[Edit] = []
        self.summary, self.undoes = "", ""
        remembered.catch_up(self.intake, remembered.stirred(self.intake.archive, self.intake.index))

    def new(self, kind: type[R], wing: str | None, /, **fields: object) -> R:
        """A record that is checked and scrubbed, but not yet put."""
        library = self.library
        fields |= {
            "id": f"{secrets.randbits(63):016x}",
            "wing": wing or library.default_wing,
            "created": now(),
            "author": library.author,
        }
        record = record_fields.build(kind, fields)
        if record.text and not self.intake.scrubber()(record.text).strip():
            raise UsageError("The text is marked private, so it was not kept.")
        record = self._cleaned(record)
        if not library.sees(record.wing):
            raise UsageError(f"The wing must be one of {', '.join(library.wings)}.")
        if record_reading.is_private(record.text):
            raise UsageError("The text is marked private, so it was not kept.")
        if remembered.is_forgotten(self.intake.hidden, record.id, self.folder, record.wing):
            raise UsageError(
                f"The wing {record.wing!r} was forgotten; `forget --lift` undoes that."
            )
        return record

    def get(self, kind: type[R], id: str) -> R:
        """As its file is now."""
        index, id = self.intake.index, id.strip().lower()
        remembered.read(self.intake, remembered.stale(index, record_table.with_id(index, id)))
        for row in record_table.with_id(index, id):
            if isinstance(row.record, kind) and self.library.sees(row.wing):
                return row.record
            if row.folder == kind.folder and not row.wing:
                raise RecallError(f"{row.path} is broken; `recall status` says how.")
        raise NotFoundError(f"There is no {kind.type} {id}.")

    def has(self, id: str) -> bool:
        return bool(self._rows(id))

    def like(self, record: R) -> list[R]:
        """Those that say the same, as their files are now."""
        index = self.intake.index
        rows = [row for it in record_table.like(index, record) for row in self._rows(it.id)]
        remembered.read(self.intake, remembered.stale(index, rows))
        return record_table.like(index, record)

    def put(self, record: R, **changes: Any) -> R:
        """Adds a new record, or changes some fields of one from `get` or `like`."""
        if not (rows := self._rows(record.id)):
            path, before, written = record_files.path_of(record), None, record
        else:
            path = rows[0].relative
            changed = self._cleaned(record_fields.build(type(record), vars(record) | changes))
            if changed == record:
                return record
            # From the file, so that what a person hid in a private span stays there.
            before, record = journal.text_of(self.folder / path), changed
            on_disk = record_files.parse(path, before or "")
            written = replace(on_disk, **{name: getattr(record, name) for name in changes})  # type: ignore[assignment]
        after = record_files.render(written, before)
        self.edits.append(Edit(record.id, record.wing, path, before, after))
        self.summary = self.summary or shortened(record.wording, _SUMMARY)
        return record

    def commit(self, action: str, why: str | None) -> list[str]:
        if not self.edits:
            return []
        reason = why and self.intake.scrubber()(" ".join(why.split()))
        change = Change(
            id=secrets.token_hex(4),
            time=now(),
            author=self.library.author,
            action=action,
            summary=self.summary,
            why=reason,
            edits=tuple(self.edits),
            undoes=self.undoes or None,
        )
        scrub = self.intake.scrubber()
        told = (
            replace(it, before=it.before and scrub(it.before), after=it.after and scrub(it.after))
            for it in self.edits
        )
        journal.apply(self.folder, change, replace(change, edits=tuple(told)))
        paths = [str(self.folder / edit.path) for edit in self.edits]
        with remembered.noting(self.intake, {edit.path.split("/")[0] for edit in self.edits}):
            remembered.read(self.intake, paths)
        return paths

    def _rows(self, id: str) -> list[record_table.Row]:
        return [row for row in record_table.with_id(self.intake.index, id) if row.record]

    def _cleaned(self, record: R) -> R:
        scrubber = self.intake.scrubber()
        record = record_reading.scrubbed(record, scrubber)
        if scrubber.summary:
            self.notes.append(f"Redacted: {scrubber.summary}.")
        return record


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")
