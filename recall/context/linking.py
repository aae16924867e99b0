"""Following a note's links, as Obsidian, Logseq and a repository's web pages would."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal

from recall.errors import NotFoundError
from recall.ingest import roots
from recall.ingest.walk import is_within
from recall.library import Library
from recall.store import pages
from recall.store.pages import Page
from recall.text import links
from recall.types import Hit

State = Literal["found", "broken", "not indexed"]


@dataclass(frozen=True)
class Link:
    """`id`, `source` and `title` are those of what it leads to, if that was found."""

    target: str
    line: int | None
    state: State
    id: str | None = None
    source: str | None = None
    title: str | None = None


@dataclass(frozen=True)
class Backlink:
    id: str
    source: str
    title: str
    line: int | None
    text: str  # of that line


class Links:
    """Hold the library's lock around it."""

    def __init__(self, library: Library) -> None:
        self._library, self._databases = library, library.indexer.databases
        self._roots = self._databases.archive.roots()
        self._file_names = cache(_file_names)

    def out_of(self, note: Sequence[Hit]) -> list[Link]:
        """Each target once, where it is first linked."""
        found: dict[str, Link] = {}
        for link, hit, line in _links_in(note):
            if link.target in found:
                continue
            if page := self._resolve(link, hit):
                end = page.id, page.origin, page.names[0]
                found[link.target] = Link(link.target, line, "found", *end)
            else:
                state: State = "not indexed" if self._may_exist(link, hit) else "broken"
                found[link.target] = Link(link.target, line, state)
        return list(found.values())

    def into(self, note: Hit) -> Iterator[Backlink]:
        """The first link to it from each other note."""
        with (index := self._databases.index).read():
            names = [name for it in pages.at(index, [note.source]) for name in it.names]
            keys = {*map(links.key, [*names, os.path.basename(note.source)])}
            candidates = pages.linking_to(index, keys) if names else []
        for page in candidates:
            if page.origin != note.source:
                with suppress(NotFoundError):  # it has just changed, or is in a wing not seen
                    yield from self._first_link(page, keys, note.source)

    def _first_link(self, page: Page, keys: set[str], origin: str) -> Iterator[Backlink]:
        for link, hit, line in _links_in(self._library.show(page.id, source=True).drawers):
            if link.keys & keys and (end := self._resolve(link, hit)) and end.origin == origin:
                text = hit.text.split("\n")[link.line].strip()
                yield Backlink(hit.id, hit.source, hit.title, line, text)
                return

    def _resolve(self, link: links.Link, start: Hit) -> Page | None:
        """By its path if it has one that fits, or else by name within the wing."""
        with (index := self._databases.index).read():
            found = pages.at(index, self._paths(link, start))
            if not (found or _is_anchored(link)):
                names = [*link.keys, *(os.path.splitext(key)[0] for key in link.keys)]
                alike = [it for it in pages.named_like(index, names) if it.wing == start.wing]
                found = [it for it in alike if _ends_with(it.origin, link.target)]
                found = found or [it for it in alike if link.by_name and _answers_to(it, link)]
        seen = (page for page in found if self._library.sees(page.wing))
        return min(seen, key=lambda it: it.origin.count(os.sep), default=None)

    def _paths(self, link: links.Link, start: Hit) -> list[str]:
        if not (root := roots.owner(self._roots, start.source)):
            return []
        folder = root.base if link.target.startswith("/") else os.path.dirname(start.source)
        path = os.path.normpath(os.path.join(folder, link.target.lstrip("/")))
        return [path, f"{path}.md"]

    def _may_exist(self, link: links.Link, start: Hit) -> bool:
        """Such as a picture. What lies outside the root is not looked at, so not called broken."""
        if not (root := roots.owner(self._roots, start.source)):
            return False
        paths = self._paths(link, start)
        if not is_within(paths[0], root.base) or any(map(os.path.exists, paths)):
            return True
        name = links.key(os.path.basename(link.target))
        return not _is_anchored(link) and name in self._file_names(root.base)


def _links_in(note: Sequence[Hit]) -> Iterator[tuple[links.Link, Hit, int | None]]:
    for link in links.find(hit.text for hit in note if hit.kind not in links.WITHOUT_LINKS):
        hit = note[link.part]
        yield link, hit, hit.line_start and hit.line_start + link.line


def _is_anchored(link: links.Link) -> bool:
    return link.target.startswith(("./", "../"))


def _ends_with(origin: str, target: str) -> bool:
    return links.key(f"/{origin.replace(os.sep, '/')}").endswith(
        f"/{links.key(target.lstrip('/'))}"
    )


def _answers_to(page: Page, link: links.Link) -> bool:
    return links.key(link.target) in map(links.key, page.names)


def _file_names(top: str) -> set[str]:
    names: set[str] = set()
    for _, folders, files in os.walk(top):
        folders[:] = (it for it in folders if not it.startswith(".") and it != "node_modules")
        names.update(map(links.key, files))
    return names
