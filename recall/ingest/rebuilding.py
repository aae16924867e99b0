"""Making an index again, in a file beside the old one, which answers searches until the end."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from recall import home
from recall.embed import Embedder
from recall.errors import DamagedError, ModelUnavailableError, RecallError
from recall.ingest.indexer import Indexer
from recall.ingest.salvage import salvage
from recall.reports import IngestReport
from recall.store import catalog, files, sources, vectors
from recall.store.database import delete_database
from recall.store.index import FORMAT, Index


def rebuild(
    indexer: Indexer, model: str | None = None, *, with_vectors: bool = True
) -> IngestReport:
    """A change of model can be interrupted: the next rebuild goes on with the same draft."""
    databases, models = indexer.databases, indexer.models
    wanted = models.requested(model) if model else models.chosen(databases.archive)
    old, path = databases.usable_index(), databases.folder / home.DRAFT_INDEX
    stored = None
    with suppress(DamagedError):
        stored = vectors.model_of(old)
    new_model = wanted if wanted and stored and wanted.name != stored.name else None
    with databases.exclusively("rebuild"):
        if model and wanted:
            indexer.choose_model(wanted)
        with _drafting(path, new_model) as draft:
            report, embedded = indexer.index_all_text(draft), 0
            _carry_over(indexer, old, draft, report)
            report.notes += salvage(old, indexer.intake(draft))
            if not new_model:
                _reuse_vectors(old, draft)
            elif with_vectors:
                embedded = _embed_all(indexer, draft, new_model)
                indexer.index_all_text(draft)  # what changed meanwhile
            old.overwrite_with(draft)
    indexer.finish(report, with_vectors)
    report.embedded += embedded
    return report


@contextmanager
def _drafting(path: Path, new_model: Embedder | None) -> Iterator[Index]:
    """A failure leaves the draft only for its new vectors: it may be what has filled the disk."""
    worth_keeping = bool(new_model)
    try:
        with closing(_draft(path, new_model)) as draft:
            yield draft
        worth_keeping = False
    finally:
        if not worth_keeping:
            delete_database(path)


def _draft(path: Path, new_model: Embedder | None) -> Index:
    if new_model and path.exists():
        with suppress(DamagedError):
            draft = Index(path)
            begun = draft.version == FORMAT.version and vectors.model_of(draft)
            if begun and begun.name == new_model.name:
                return draft
            draft.close()
    delete_database(path)
    home.create_private(path)
    draft = Index(path)
    draft.start(complete=False)
    return draft


def _carry_over(indexer: Indexer, old: Index, draft: Index, report: IngestReport) -> None:
    """What cannot be read just now keeps the text that the old index has of it."""
    unread = [
        it.path for it in report.skipped if it.reason.startswith(("unreachable", "unreadable"))
    ]
    with suppress(DamagedError), old.read():
        paths = {file for path in unread for file in files.stamps(old, path, 0)}
        records = [it._replace(stamp=None) for it in files.records_of(old, paths).values()]
        keys = (
            it.key
            for it in (catalog.headers(old) if paths else ())
            if it.origin in paths and not it.revision
        )
        kept = list(filter(None, (catalog.load_source(old, key) for key in keys)))

        def write(analyzed: list[sources.Analyzed]) -> None:
            sources.write(draft, analyzed)
            files.save(draft, records)

        indexer.intake(draft).commit(kept, write)
        report.files += len({it.origin for it in kept})
        report.drawers += sum(len(it.document.drawers) for it in kept)


def _embed_all(indexer: Indexer, draft: Index, embedder: Embedder) -> int:
    try:
        embedder.fetch()
        return sum(indexer.embed_with(embedder, draft, vectors.backlog(draft)))
    except ModelUnavailableError as error:
        raise RecallError(
            f"{error}. The old vectors stay in use; `recall rebuild` goes on from here."
        ) from error


def _reuse_vectors(old: Index, new: Index) -> None:
    with suppress(DamagedError), old.read():
        if model := vectors.model_of(old):
            for digests, sound in vectors.sound_vectors(old):
                vectors.put(new, model, digests, sound)
