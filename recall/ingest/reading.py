"""Reading one changed file. Its transcripts go to the archive; its documents are handed back."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from recall.errors import RecallError, UnreadableError
from recall.ingest import additions, readers, roots
from recall.ingest.chunking import cut_turns
from recall.ingest.intake import Intake
from recall.ingest.privacy import markings
from recall.ingest.privacy.forgotten import WHOLE
from recall.ingest.privacy.scrubbing import Scrubber
from recall.ingest.readers.protocol import MAX_BYTES, File, Transcript
from recall.store import entries
from recall.store.archive import Root
from recall.store.entries import Entry
from recall.store.files import FileRecord
from recall.store.sources import fingerprint
from recall.types import Document, Source

FORGOTTEN = "forgotten"
_EDGE_BYTES = 4096


@dataclass
class Update:
    """A file's new record and its mirrored sources, which are None if those in the index stay."""

    record: FileRecord
    before: FileRecord | None
    sources: list[Source] | None = field(default_factory=list)
    transcripts: int = 0
    archived_drawers: int = 0  # counted only in a dry run
    conceals: bool = False  # it keeps out text that may have been indexed, under any name


def stamp_of(stat: os.stat_result) -> int:
    return hash((stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size))


def digest_of(path: str) -> int | None:
    """None for a file too large to be worth hashing: its stamp alone must do."""
    return fingerprint(Path(path).read_bytes()) if os.path.getsize(path) <= MAX_BYTES else None


def read_file(intake: Intake, root: Root, record: FileRecord, before: FileRecord | None) -> Update:
    """`record` holds the path, rules and stamp. No fault of the file or its reader escapes."""
    reading = _Reading(intake, root, Update(record, before))
    try:
        reading.run(before if before and before.rules == record.rules else None)
    except OSError as error:  # perhaps only for now: keep what is indexed, and try again next time
        return Update(
            FileRecord(record.path, skipped=f"unreadable: {error.strerror}"), before, None
        )
    except UnreadableError as error:
        reading.fail(str(error))
    except RecallError:
        raise
    except Exception as error:  # its message could quote the file
        reading.fail(f"could not be read ({type(error).__name__})")
    return reading.update


class _Reading:
    def __init__(self, intake: Intake, root: Root, update: Update) -> None:
        self.intake, self.root, self.update = intake, root, update
        self.scrubber, record = intake.scrubber(), update.record
        relative = record.path[len(root.base) :].lstrip(os.sep).replace(os.sep, "/")
        self.file = File(Path(record.path), relative, self.scrubber)

    def run(self, before: FileRecord | None) -> None:
        file, update = self.file, self.update
        reader, grown = readers.reader_for(file), before and self._resume(before)
        if not grown:
            update.record = update.record._replace(digest=digest_of(update.record.path))
            if before and before.digest and before.digest == update.record.digest:
                self.update = Update(before._replace(stamp=update.record.stamp), before, None)
                return
        for item in reader.read(file):
            if isinstance(item, Transcript):
                self._archive(item)
            else:
                self._mirror(item if readers.is_built_in(reader) else self.scrubber.document(item))
        if not update.transcripts:
            earlier = update.before
            # A value that the settings no longer allow was indexed as it stands.
            stricter = earlier and earlier.rules != update.record.rules and self.scrubber.found
            update.conceals = self.scrubber.met_private_span or bool(stricter)
        if not (update.sources or update.transcripts or file.offset):
            raise UnreadableError("empty")
        update.record = update.record._replace(
            warning="; ".join(file.warnings) or None, redacted=self.scrubber.summary
        )
        if file.offset:
            update.record = update.record._replace(
                offset=file.offset, memo=json.dumps(file.memo), digest=self._edges(file.offset)
            )

    def fail(self, reason: str) -> None:
        """An export that broke off is not called skipped: what it gave is archived."""
        record = self.update.record
        self.update.sources = []
        self.update.record = (
            record._replace(warning=reason)
            if self.update.transcripts
            else record._replace(skipped=reason)
        )

    def _resume(self, before: FileRecord) -> bool:
        """A log goes on from where it was left, if it has grown and still starts the same way."""
        grown = 0 < before.offset < self.file.path.stat().st_size
        if grown := grown and self._edges(before.offset) == before.digest:
            self.file.offset, self.file.memo = before.offset, json.loads(before.memo or "{}")
            self.file.warnings += filter(None, (before.warning or "").split("; "))
        return grown

    def _edges(self, offset: int) -> int:
        with self.file.path.open("rb") as stream:
            stream.seek(max(0, offset - _EDGE_BYTES))
            tail = stream.read(min(offset, _EDGE_BYTES))
        return fingerprint(b"log" + self.file.head[: min(offset, _EDGE_BYTES)] + tail)

    def _mirror(self, document: Document) -> None:
        if markings.is_private(document):
            self.update.conceals = True
            raise UnreadableError(markings.REASON)
        path, found = self.update.record.path, self.update.sources
        assert found is not None
        key = f"{self.root.name}/{self.file.relative}{f'#{len(found)}' if found else ''}"
        wing, room = self.intake.wings.of_file(self.root, path)
        if WHOLE in self.intake.hidden.of(key, path, wing, self.update.record.digest):
            raise UnreadableError(FORGOTTEN)
        if document.drawers:
            found.append(Source(key, path, wing, room, document))

    def _archive(self, transcript: Transcript) -> None:
        intake, update, folder = self.intake, self.update, transcript.folder
        update.transcripts += 1
        if folder and markings.is_in_private_folder(folder):
            self.file.warn("conversations held in a private folder were left out")
            return
        wing = self.root.wing or transcript.agent
        if folder and not self.root.wing:
            folder = os.path.realpath(folder) if os.path.isabs(folder) else folder
            wing = intake.wings.of_project(folder, roots.owner(intake.archive.roots(), folder))
        entry = Entry(
            key=f":{transcript.agent}/{transcript.key}",
            origin=update.record.path,
            wing=wing,
            room=transcript.room or transcript.agent,
            title=transcript.title,
            agent=transcript.agent,
            folder=folder,
            turns=transcript.turns,
            parent=transcript.parent and f":{transcript.agent}/{transcript.parent}",
            subagent=transcript.subagent,
        )
        # What the reader took out belongs to this conversation, like what is taken out now.
        scrubber = Scrubber(self.scrubber.allowed, self.scrubber.found[:])
        self.scrubber.found.clear()
        intake.keep(additions.scrubbed(entry, scrubber))
        if intake.dry_run:
            update.archived_drawers += len(cut_turns(transcript.turns))
        elif self.root.wing:
            entries.move(intake.archive, entry.key, wing)
