"""Threads: a conversation together with its forks, continuations and subagents."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from recall.errors import BusyError, UnwritableError
from recall.ingest import roots
from recall.ingest.privacy.markings import is_in_private_folder
from recall.library import Library
from recall.store import conversations
from recall.store.conversations import Conversation, Lineage


@dataclass(frozen=True)
class Thread:
    own: tuple[Conversation, ...]  # those that the person took part in, by when they ended
    delegated: tuple[Conversation, ...]
    folder: str | None

    @property
    def latest(self) -> Conversation:
        return self.own[-1]

    @property
    def first(self) -> Conversation:
        return min(self.own, key=lambda it: it.started)

    @property
    def ended(self) -> str:
        return max(it.ended for it in (self.latest, *self.delegated))

    def holds(self, session: str | None) -> bool:
        return bool(session) and any(it.key.endswith(f"/{session}") for it in self.own)


def of(library: Library, wings: Iterable[str]) -> list[Thread]:
    """The newest first."""
    databases = library.indexer.databases
    with (index := databases.index).read():
        found = conversations.listing(index, wings)
    lineages = conversations.lineages(databases.archive, (it.key for it in found))
    lineages = defaultdict(Lineage, lineages)
    # A folder that was marked since the last sync is private already.
    folders = {it.folder for it in lineages.values() if it.folder}
    private = set(filter(is_in_private_folder, folders))
    found = [it for it in found if lineages[it.key].folder not in private]
    threads = []
    for family in _families(sorted(found, key=lambda it: (it.ended, it.key)), lineages):
        if own := tuple(it for it in family if not lineages[it.key].subagent):
            delegated = tuple(it for it in family if lineages[it.key].subagent)
            threads.append(Thread(own, delegated, lineages[own[-1].key].folder))
    return sorted(threads, key=lambda it: (it.ended, it.latest.key), reverse=True)


def catch_up(library: Library, paths: Iterable[str], *, whole_roots: bool = False) -> bool:
    """Reads what transcripts have gained, unless that means waiting. True if there was any."""
    databases = library.indexer.databases
    index, listed = databases.index, databases.archive.roots()
    owned = {path: root for path in paths if (root := roots.owner(listed, path))}
    if not owned:
        return False
    with index.read():
        before = index.get("generation")
    with suppress(BusyError, UnwritableError), index.waiting(0), databases.archive.waiting(0):
        library.indexer.refresh([it.path for it in owned.values()] if whole_roots else [*owned])
    with index.read():
        return bool(index.get("generation") != before)


def _families(
    found: list[Conversation], lineages: dict[str, Lineage]
) -> Iterable[list[Conversation]]:
    """A fork that names no parent still opens with its parent's words, at the same instant."""
    parents = {key: it.parent for key, it in lineages.items() if it.parent}
    by_opening: dict[object, str] = {}
    for it in found:
        if it.agent and it.started and it.key not in parents:
            twin = by_opening.setdefault((it.wing, it.agent, it.started, it.opening), it.key)
            parents[it.key] = twin
    families = defaultdict(list)
    for it in found:
        line = [it.key]
        while (parent := parents.get(line[-1])) and parent not in line:
            line.append(parent)
        families[it.wing, line[-1]].append(it)
    return families.values()
