"""Reading one file of `memory/`. One that is broken is reported, and left as it is."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from recall.errors import UsageError
from recall.ingest.chunking import Section, cut_sections
from recall.ingest.intake import Intake
from recall.ingest.privacy import markings
from recall.ingest.privacy.forgotten import WHOLE
from recall.ingest.privacy.scrubbing import Scrubber
from recall.ingest.reading import FORGOTTEN, stamp_of
from recall.records import Fact, Lesson, Note, Record
from recall.store import journal, record_fields, record_files
from recall.store.files import FileRecord
from recall.store.record_table import Row
from recall.store.sources import RECORD_MARK
from recall.types import Document, Drawer, Source

R = TypeVar("R", bound=Record)

BROKEN = "broken"
_MOST_BYTES = 5 * record_fields.MOST_TEXT


class Reading(NamedTuple):
    file: FileRecord
    row: Row
    source: Source | None


def read_record(intake: Intake, top: Path, path: str) -> Reading | None:
    """None if the file is gone, or belongs to the home's former place."""
    file = Path(path)
    if file.parent.parent != top or not file.exists():
        return None
    stat, relative = os.stat(path), f"{file.parent.name}/{file.name}"
    seen = FileRecord(path, 0, stamp_of(stat))
    row = Row(path, file.parent.name, record_files.id_of(relative), "", None)
    scrub = intake.scrubber()
    try:
        if stat.st_size > _MOST_BYTES:
            raise UsageError("It is too large for a record.")
        text = journal.text_of(file) or ""
        record = scrubbed(record_files.parse(relative, text), scrub)
    except (UsageError, PermissionError) as error:
        return Reading(seen._replace(skipped=f"{BROKEN}: {scrub(str(error))}"), row, None)
    row = row._replace(wing=record.wing)
    if is_private(text) or is_private(record.text):
        return Reading(seen._replace(skipped=markings.REASON), row, None)
    if WHOLE in intake.hidden.of(RECORD_MARK + record.id, path, record.wing):
        return Reading(seen._replace(skipped=FORGOTTEN), row, None)
    start = record_files.split(text)[1]
    source = _source(record, path, text[:start] + scrub(text[start:]), start)
    return Reading(seen._replace(redacted=scrub.summary), row._replace(record=record), source)


def is_private(text: str) -> bool:
    return markings.is_private(Document("", [Drawer(text)]))


def scrubbed(record: R, scrubber: Scrubber) -> R:
    """A fact's parts are also read as one sentence, in which `password` tells of a secret."""
    if isinstance(record, Fact):
        lead = f"{record.predicate}: "
        told = scrubber(lead + record.object)
        record = replace(record, object=told.removeprefix(lead))
    fields = {name: it for name, it in vars(record).items() if isinstance(it, str | tuple)}
    for name, it in fields.items():
        fields[name] = scrubber(it) if isinstance(it, str) else tuple(map(scrubber, it))
    return record_fields.build(type(record), vars(record) | fields)


def _source(record: Record, path: str, text: str, start: int) -> Source | None:
    """Handoffs and feedback are not knowledge, so no search finds them."""
    if not isinstance(record, Note | Fact | Lesson):
        return None
    if isinstance(record, Fact):
        drawers = [Drawer(record.wording, line_start=1, line_end=text.rstrip().count("\n") + 1)]
    else:
        drawers = cut_sections(text, [Section(start, len(text))])
    note = record if isinstance(record, Note) else Note(kind=record.type, room=record.folder)
    document = Document(
        "",
        drawers,
        "history" if record.is_history else "memory",
        record.created or None,
        tags=note.tags,
        properties={"kind": [note.kind], "importance": [str(note.importance)]},
    )
    return Source(RECORD_MARK + record.id, path, record.wing, note.room, document)
