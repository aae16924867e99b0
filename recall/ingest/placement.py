"""Which wing and room a source belongs in."""

import os
import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from functools import cache
from itertools import count
from pathlib import Path

from recall.config import RoomRule
from recall.store.archive import Archive, Root
from recall.text import analyzer
from recall.types import DEFAULT_ROOM, Source


class Wings:
    """A wing is named after its folder. A repository's is that of its main worktree."""

    def __init__(self, archive: Archive, *, dry_run: bool = False) -> None:
        self._archive, self._dry_run = archive, dry_run
        self._names = archive.folder_names()
        self._repository = cache(repository_of)

    def name_of(self, folder: str, wanted: str | None = None) -> str:
        """A name that no other folder has, and that this one keeps."""
        if folder not in self._names:
            with self._archive.write():
                self._names |= self._archive.folder_names()
                if folder not in self._names:
                    self._names[folder] = _unused_name(folder, self._names.values(), wanted)
                    if not self._dry_run:
                        self._archive.name_folder(folder, self._names[folder])
        return self._names[folder]

    def of_file(self, root: Root, path: str) -> tuple[str, str]:
        """Its wing, and as its room the first folder below the wing's own."""
        top, wing = root.base, root.wing or root.name
        repository = None if root.wing else self._repository(os.path.dirname(path))
        if repository and len(repository[0]) >= len(root.base):
            top, wing = repository[0], self.name_of(repository[1])
        room, below, _ = path[len(top) :].lstrip(os.sep).partition(os.sep)
        return wing, room if below else DEFAULT_ROOM

    def of_project(self, folder: str, root: Root | None) -> str:
        """For a conversation that was held in the folder, which `root` covers."""
        if root and root.wing:
            return root.wing
        if repository := self._repository(folder):
            return self.name_of(repository[1])
        return root.name if root else self.name_of(folder)


def known_project(archive: Archive, folder: str, root: Root | None, *, claim: bool) -> str | None:
    """The wing of a conversation held in the folder, if that is a project or has had one.

    A new name is only foreseen, unless it is to be claimed.
    """
    is_project = root or repository_of(folder) or folder in archive.folder_names()
    return Wings(archive, dry_run=not claim).of_project(folder, root) if is_project else None


def repository_of(folder: str) -> tuple[str, str] | None:
    """The top of the worktree that holds the folder, and that of the main worktree."""
    for top in (Path(folder), *Path(folder).parents):
        link = top / ".git"
        if os.path.isdir(link):
            return str(top), str(top)
        if os.path.isfile(link):
            # A worktree's link leads to MAIN/.git/worktrees/NAME. A submodule is its parent's.
            git_folder = top / link.read_text("utf-8", "replace").removeprefix("gitdir:").strip()
            if git_folder.parent.name == "worktrees":
                main = git_folder.resolve().parent.parent
                return str(top), str(main.parent if main.name.startswith(".") else main)
    return None


def room_by_rule(rules: Mapping[str, RoomRule], source: Source) -> str | None:
    """The first room with a matching path, or else the one whose keywords occur most."""
    for room, rule in rules.items():
        if any(fnmatch(f"/{source.key}", f"*/{it.replace('**/', '*')}") for it in rule.paths):
            return room
    by_words = {room: rule.keywords for room, rule in rules.items() if rule.keywords}
    if not by_words:
        return None
    document = source.document
    texts = [document.title, *document.tags, *(drawer.text for drawer in document.drawers)]
    text = analyzer.fold(" ".join(texts))
    counts = {
        room: sum(
            len(re.findall(rf"(?<![a-z0-9]){re.escape(analyzer.fold(it))}s?(?![a-z0-9])", text))
            for it in words
        )
        for room, words in by_words.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _unused_name(folder: str, taken: Iterable[str], wanted: str | None) -> str:
    """The folder's name; for a second `notes`, `work-notes` after its parent."""
    used = {name.casefold() for name in taken}
    # A transcript may come from a system that parts its folders with the other slash.
    *_, parent, own = "root", "root", *filter(None, re.split(r"[/\\]", folder))
    for name in (wanted or own, f"{parent}-{own}"):
        if name.casefold() not in used:
            return name
    return next(name for n in count(2) if (name := f"{parent}-{own}-{n}").casefold() not in used)
