"""Archiving one conversation as it goes on, without following the folder that it lies in."""

from pathlib import Path

from recall.errors import RecallError
from recall.ingest import mirror, roots
from recall.ingest.indexer import Indexer
from recall.ingest.readers.conversations import claude_code, codex, gemini
from recall.ingest.readers.protocol import File
from recall.store import vectors
from recall.store.archive import Root


def archive_transcript(indexer: Indexer, transcript: Path) -> None:
    """Reads what was added to it and to its subagents' since last time, and embeds just that."""
    transcript = Path(roots.resolve(transcript))
    if not _is_transcript(transcript):  # anything else would be mirrored, with no root to own it
        raise RecallError(f"{transcript} is not an agent's transcript in a layout that is known.")
    subagents = filter(_is_transcript, transcript.with_suffix("").glob("subagents/*.jsonl"))
    paths = [str(file) for file in (transcript, *subagents)]
    indexer.prepare_to_read()
    intake = indexer.intake()
    followed = intake.archive.roots()
    if not roots.owner(followed, paths[0]):
        # A root for this reading only. What it gives is the archive's, and so outlasts it.
        folder = str(transcript.parent)
        followed.append(Root(folder, folder, transcript.parent.name, None))
    mirror.mirror(intake, roots.Plan(followed, paths), indexer.progress)
    vectors.free_unused(intake.index)
    indexer.embed(vectors.backlog(intake.index, paths))


def _is_transcript(path: Path) -> bool:
    file = File(path, path.name)
    return path.is_file() and any(it.recognises(file) for it in (claude_code, codex, gemini))
