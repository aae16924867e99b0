"""Archiving one conversation as it goes on, without following the folder that it lies in."""

import os
import zlib
from pathlib import Path

from recall.errors import RecallError
from recall.ingest import archived, roots
from recall.ingest.indexer import Indexer
from recall.ingest.intake import Intake
from recall.ingest.privacy.markings import is_in_private_folder
from recall.ingest.readers.conversations import claude_code, codex, gemini
from recall.ingest.readers.protocol import File
from recall.ingest.reading import read_file, stamp_of
from recall.store import files, vectors
from recall.store.archive import Root
from recall.store.files import FileRecord


def archive_transcript(indexer: Indexer, transcript: Path) -> None:
    """Reads what was added to it and to its subagents' since last time, and embeds just that."""
    transcript = Path(roots.resolve(transcript))
    if not _is_transcript(transcript):
        raise RecallError(f"{transcript} is not an agent's transcript in a layout that is known.")
    subagents = filter(_is_transcript, transcript.with_suffix("").glob("subagents/*.jsonl"))
    paths = [str(file) for file in (transcript, *subagents)]
    indexer.prepare_to_read()
    intake = indexer.intake()
    if roots.owner(intake.archive.roots(), paths[0]):
        indexer.refresh(paths)
    elif not is_in_private_folder(paths[0]):
        for path in paths:
            _read_without_root(intake, path)
        archived.catch_up(intake)
    vectors.free_unused(intake.index)
    indexer.embed(vectors.backlog(intake.index, paths))


def _read_without_root(intake: Intake, path: str) -> None:
    """The archive needs none. Nor is there a walk, so the dotfiles' .gitignore has no say."""
    rules, folder = zlib.crc32(ascii(intake.config.privacy).encode()), os.path.dirname(path)
    before = files.records_of(intake.index, [path]).get(path)
    record = FileRecord(path, rules, stamp_of(os.stat(path)))
    if not before or (before.rules, before.stamp) != (rules, record.stamp):
        update = read_file(intake, Root(path, folder, "", None), record, before)
        with intake.index.write():
            files.save(intake.index, [update.record])


def _is_transcript(path: Path) -> bool:
    file = File(path, path.name)
    return path.is_file() and any(it.recognises(file) for it in (claude_code, codex, gemini))
