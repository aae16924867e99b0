"""Adding what an export has and the home lacks. Nothing that the home has is replaced."""

import io
import json
import re
import shutil
import tempfile
import zipfile
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from recall.errors import UsageError
from recall.ingest import additions
from recall.ingest.indexer import Indexer
from recall.ingest.intake import Intake
from recall.reports import Transfer
from recall.store import files
from recall.store.entries import Entry
from recall.store.journal import Change
from recall.upkeep import carrying
from recall.upkeep.exports import lines
from recall.upkeep.exports.contents import RecordFile


def import_(indexer: Indexer, source: Path | BinaryIO, *, with_vectors: bool) -> Transfer:
    if isinstance(source, Path):
        if not source.is_file():
            raise UsageError(f"{source} is not a file.")
        if zipfile.is_zipfile(source):
            raise UsageError(f"{source} is a zip file: `restore` takes backups, `ingest` chats.")
        with source.open("rb") as stream:
            return _import(indexer, stream, str(source), with_vectors)
    with tempfile.TemporaryFile() as spool:
        shutil.copyfileobj(source, spool)
        return _import(indexer, spool, "The input", with_vectors)


def _import(indexer: Indexer, stream: BinaryIO, name: str, with_vectors: bool) -> Transfer:
    """It is read twice, so that a fault in its last line changes nothing."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.read(4)))
    text.seek(0)
    deque(lines.load(text, name), 0)
    text.seek(0)
    indexer.index_all_text()
    intake, report, offered = indexer.intake(), Transfer(name, 0, 0, True), 0
    records: list[tuple[str, bytes]] = []
    changes: list[Change] = []
    with intake.archive.in_bulk():
        for item in lines.load(text, name):
            if isinstance(item, Entry):
                report.sources, offered = report.sources + _adopt(intake, item), offered + 1
            elif isinstance(item, RecordFile):
                records.append((item.path, item.text.encode()))
            else:
                changes.append(item)
    report.records = carrying.adopt_records(intake, records, changes)
    if left := offered + len(records) - report.sources - report.records:
        report.notes.append(f"{left:,} were left as they are: the home has them, or forgot them.")
    report.notes += indexer.sync(with_vectors=with_vectors).notes
    return report


def _adopt(intake: Intake, entry: Entry) -> bool:
    entry = additions.scrubbed(entry, scrubber := intake.scrubber())
    if entry.copy:
        if files.records_of(intake.index, [entry.origin]):  # the file itself is followed here
            return False
        entry = replace(entry, key=_key_here(intake, entry), copy=scrubber.document(entry.copy))
    return carrying.adopt_entry(intake, entry)


def _key_here(intake: Intake, entry: Entry) -> str:
    """A file's key starts with the name of its folder, which no other folder here may have."""
    name, _, relative = entry.key.partition("/")
    folder = re.sub(rf"(?:[/\\][^/\\]*){{{relative.count('/') + 1}}}$", "", entry.origin)
    return f"{intake.wings.name_of(folder, name)}/{relative}"
