"""`forget`: marks go into the archive first, and all that they cover is then taken out."""

import os
import re
import shutil
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from recall import home
from recall.errors import RecallError, UsageError
from recall.ingest import archived, remembered
from recall.ingest.additions import is_added
from recall.ingest.indexer import Indexer
from recall.ingest.intake import Intake, without_forgotten
from recall.ingest.placement import repository_of
from recall.ingest.privacy.forgotten import WHOLE, Forgotten, hashes_of, subject
from recall.ingest.rebuilding import rebuild
from recall.ingest.walk import is_within
from recall.reports import Forgetting
from recall.store import catalog, entries, erasure, files, marks, sources, trace
from recall.store.catalog import Header
from recall.store.marks import Mark
from recall.store.sources import RECORD_MARK
from recall.types import DRAWER_ID
from recall.upkeep import forgetting_records

OUT_OF_REACH = "any backups, exports and replicas made before now"
_SOURCES_SAMPLED = 5
_TELLING = 10  # characters


@dataclass(frozen=True)
class Target:
    """What the user named: a wing, a drawer, or the origin of some sources."""

    kind: str
    name: str

    @classmethod
    def parse(cls, intake: Intake, target: home.PathLike | None, wing: str | None) -> "Target":
        name = os.fspath(target or "").strip()
        if bool(name) == bool(wing):
            raise UsageError("Name either a source or a drawer, or a wing.")
        if wing:
            return cls("wing", wing)
        added = any(it.origin == name for it in entries.headers(intake.archive))
        if added or subject("origin", name) in {it.target for it in marks.load(intake.archive)}:
            return cls("origin", name)
        if re.fullmatch(DRAWER_ID, name.lower()):
            return cls("drawer", name.lower())
        return cls("origin", home.real_path(name))

    @property
    def hash(self) -> int:
        return subject(self.kind, self.name)

    def covers(self, header: Header) -> bool:
        if self.kind == "wing":
            return header.wing.casefold() == self.name.casefold()
        # An added source's origin is an id, with nothing below it.
        return header.origin == self.name or (
            not is_added(header.key) and is_within(header.origin, self.name)
        )


def forget(
    indexer: Indexer, target: Target, *, whole_source: bool, soft: bool, dry_run: bool
) -> Forgetting:
    intake = indexer.intake()
    remembered.catch_up(intake)
    earlier = [it for it in marks.load(intake.archive) if it.target == target.hash]
    records = forgetting_records.headers(intake)
    covered, pairs, text = _resolve(intake, target, whole_source, records)
    cited = {target.name} if text else _citations(intake, covered)
    keys = [] if text else [it.key for it in covered]
    following = [records[it] for it in forgetting_records.following(intake, keys, cited)]
    following = [it for it in following if it.key not in keys]
    pairs |= {(subject("key", it.key), WHOLE) for it in following}
    if not covered and not earlier:
        raise UsageError(f"Nothing in the index is called {target.name!r}.")
    report = Forgetting(
        [it.origin for it in covered + following],
        (1 if text else sum(it.drawers for it in covered)) + len(following),
        not dry_run,
        _files_out_of_reach(indexer.databases.folder, covered),
    )
    if dry_run:
        return report
    samples = [text] if text else _samples(intake, covered)
    pairs |= {(it.subject, it.words) for it in earlier}
    # A rebuild under way would put back what it has read.
    with indexer.databases.exclusively("rebuild"):
        marks.add(intake.archive, (Mark(target.hash, *pair, soft) for pair in pairs))
        marks.save_spare(intake.archive)
        if not soft:
            trace.erase(indexer.databases.folder)  # any query may quote what is forgotten
        enforce(indexer)
    with intake.index.read():
        copies = {it for sample in samples for it in catalog.origins_holding(intake.index, sample)}
    report.remains[:0] = [
        *(f"the same text in {it}" for it in sorted(copies)),
        *(f"the record {it}, which cites it" for it in forgetting_records.citing(intake, cited)),
    ]
    return report


def lift(indexer: Indexer, target: Target) -> Forgetting:
    """What was only hidden comes back, and so does what can be read again from its file."""
    archive, index = indexer.databases.archive, indexer.databases.index
    if not any(it.target == target.hash for it in marks.load(archive)):
        raise UsageError(f"{target.name!r} was not forgotten; name it just as it was named then.")
    with index.read():
        before = {it.key: it.drawers for it in catalog.headers(index)}
    marks.lift(archive, target.hash)
    marks.save_spare(archive)
    shutil.rmtree(indexer.databases.folder / home.FOLDER_CACHES, ignore_errors=True)
    rebuild(indexer)
    with index.read():
        grown = {it: it.drawers - before.get(it.key, 0) for it in catalog.headers(index)}
    return Forgetting(
        [it.origin for it, more in grown.items() if more > 0], sum(grown.values()), True, []
    )


def enforce(indexer: Indexer) -> None:
    """Makes the whole home agree with the marks. It can be done again after any interruption."""
    intake, folder = indexer.intake(), indexer.databases.folder
    _clear_archive(intake)
    forgetting_records.clear(intake)
    archived.catch_up(intake)
    _clear_index(intake)
    erasure.erase_remains(intake.index)
    if not all([erasure.compact(intake.index), erasure.compact(intake.archive)]):
        raise RecallError(
            "No search finds it any more, but another process is reading, so the write-ahead log in"
            f" {folder} still holds the text. Run the same command again."
        )


def _resolve(
    intake: Intake, target: Target, whole_source: bool, records: dict[str, Header]
) -> tuple[list[Header], set[tuple[int, int]], str]:
    """The sources concerned, the subject and words of each mark, and a lone drawer's text."""
    index = intake.index
    with index.read():
        headers = {
            it.key: Header(it.key, it.origin, it.wing, 0, 1)
            for it in entries.headers(intake.archive)
        }
        headers |= records
        headers |= {it.key: it for it in catalog.headers(index)}
        if target.kind != "drawer":
            covered, subjects = list(filter(target.covers, headers.values())), [target.hash]
        elif (key := _key_of(intake, target.name)) in headers:
            # An export is the origin of other conversations too.
            covered = [headers[key]]
            subjects = [subject("origin", it.origin) for it in covered if not it.revision]
            if not (whole_source or key.startswith(RECORD_MARK)):
                drawer = catalog.drawer(index, int(target.name, 16))
                source = catalog.load_source(index, key)
                if not (source and (hashes := hashes_of(drawer, source.document))):
                    raise UsageError("That drawer has no words to forget.")
                return covered, set(product([subject("key", key), *subjects], hashes)), drawer.text
        else:
            return [], set(), ""
    # A session takes its subagents along, and a note is also known by its bytes, if it is renamed.
    sessions = tuple(f"{it.key}/" for it in covered if it.key.startswith(":"))
    covered = list(
        dict.fromkeys([*covered, *(it for it in headers.values() if it.key.startswith(sessions))])
    )
    notes = files.records_of(index, (it.origin for it in covered if not it.revision)).values()
    subjects += (subject("content", it.digest) for it in notes if it.digest)
    subjects += (subject("key", it.key) for it in covered)
    return covered, {(it, WHOLE) for it in subjects}, ""


def _files_out_of_reach(folder: Path, covered: list[Header]) -> list[str]:
    are_records = [it.key.startswith(RECORD_MARK) for it in covered]
    origins = {
        it.origin for it in covered if not (is_added(it.key) or it.key.startswith(RECORD_MARK))
    }
    paths = [*filter(os.path.exists, sorted(origins)), *folder.glob(f"damaged-*{home.ARCHIVE}")]
    remains = [f"the file {path}" for path in paths]
    if any(are_records) and (repository := repository_of(os.path.realpath(folder / home.MEMORY))):
        remains.append(f"git's history in {repository[0]}")
    return [*remains, OUT_OF_REACH]


def _samples(intake: Intake, covered: list[Header]) -> list[str]:
    """Passages by which a copy or a fork would be known. Each costs a reading of the index."""
    samples: list[str] = []
    with intake.index.read():
        for header in covered[:_SOURCES_SAMPLED]:
            source = catalog.load_source(intake.index, header.key)
            texts = [it.text for it in source.document.drawers] if source else []
            samples += {*texts[:1], max(texts, key=len, default="")}
    return [text for text in samples if len(text) >= _TELLING]


def _key_of(intake: Intake, id: str) -> str:
    """Some records have no drawer."""
    return next(iter(catalog.keys_of_drawers(intake.index, [int(id, 16)])), RECORD_MARK + id)


def _citations(intake: Intake, covered: list[Header]) -> set[str]:
    """All that a record could cite them by."""
    with intake.index.read():
        ids = catalog.drawer_ids(intake.index, (it.key for it in covered))
    return {*ids, *(it.origin for it in covered)}


def _clear_archive(intake: Intake) -> None:
    archive = intake.archive
    with archive.write():
        for header in entries.headers(archive):
            hashes = intake.erased.of(header.key, header.origin, header.wing)
            if WHOLE in hashes:
                entries.remove(archive, [header.key])
            elif hashes and (found := entries.load(archive, header.key)):
                entries.put(archive, without_forgotten(found[1], hashes))


def _clear_index(intake: Intake) -> None:
    index = intake.index
    with index.write():
        marked = {it.key: _marks_on(intake.hidden, it) for it in catalog.headers(index)}
        sources.remove(index, (key for key, hashes in marked.items() if WHOLE in hashes))
        partly = (catalog.load_source(index, key) for key, hashes in marked.items() if hashes)
        intake.commit(list(filter(None, partly)), lambda analyzed: sources.write(index, analyzed))


def _marks_on(forgotten: Forgotten, header: Header) -> set[int]:
    return forgotten.of(header.key, header.origin, header.wing)
