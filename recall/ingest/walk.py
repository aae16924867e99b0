"""Finding the files under a root, and saying why each of the others is left out."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import rignore

from recall import home
from recall.ingest import obsidian
from recall.ingest.privacy import markings

IGNORED = "ignored by .gitignore or .recallignore"
_GENERATED = {"node_modules", "__pycache__"}
_IGNORE_FILES = {".gitignore", ".recallignore"}
_LOGSEQ_COPIES = tuple(os.path.join(os.sep, "logseq", name) for name in ("bak", "version-files"))
_MARKERS = {
    frozenset({markings.FOLDER_MARKER}): markings.REASON,
    frozenset({"CACHEDIR.TAG"}): "a cache or build folder",
    frozenset({"pyvenv.cfg"}): "a virtual environment",
    frozenset({home.ARCHIVE, home.INDEX}): "a recall home",
}


@dataclass
class Listing:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)  # what lies below these is unknown


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def walk(base: str, targets: Collection[str], others: Collection[str] = ()) -> Listing:
    """What lies at or below the targets, by the rules that hold from `base` down.

    `others` are paths to pass over in silence, since they are roots of their own.
    """
    listing, scope = Listing(), _Scope(base, targets)
    if markings.is_in_private_folder(base):
        return Listing(skipped=dict.fromkeys(targets, markings.REASON))
    if not os.path.exists(base):
        return listing
    kept = set(_not_ignored(base, scope))
    folders = [(base, obsidian.around(base))]
    while folders:
        folder, excluded = folders.pop()
        entries = _entries(folder, base, listing)
        if any(entry.name == obsidian.SETTINGS for entry in entries):
            excluded = obsidian.Exclusions.of(folder, base)
        for entry in entries:
            path = entry.path
            if path in others or not scope.includes(path):
                continue
            if not path.isascii() and (shown := _printable(path)) != path:
                listing.skipped[shown] = "its name is not valid UTF-8"
            elif reason := (
                _reason_to_skip(entry, base)
                or (path not in kept and IGNORED)
                or (excluded and excluded.cover(entry) and obsidian.REASON)
            ):
                listing.skipped[path] = reason
            elif entry.is_dir():
                folders.append((path, excluded))
            else:
                _note_file(listing, entry)
    return listing


def is_reachable(folder: str, identity: str | None = None) -> bool:
    """An empty folder may stand for a drive that is not mounted, unless it is the one we knew."""
    try:
        with os.scandir(folder) as entries:
            return any(entries) or (identity is not None and identity == identity_of(folder))
    except OSError:
        return False


def identity_of(folder: str) -> str | None:
    """None for the top of a drive, whose numbers the next drive to be mounted there may have."""
    try:
        stat = os.stat(folder)
    except OSError:
        return None
    return None if os.path.ismount(folder) else f"{stat.st_dev}:{stat.st_ino}"


class _Scope:
    """The targets, what is below them, and the folders on the way to them."""

    def __init__(self, base: str, targets: Collection[str]) -> None:
        self.whole = base in targets
        self._on_the_way = {str(step) for it in targets for step in (it, *Path(it).parents)}
        self._below = tuple(target + os.sep for target in targets if os.path.isdir(target))

    def includes(self, path: str) -> bool:
        return self.whole or path in self._on_the_way or path.startswith(self._below)


def _inherits_rules(base: str) -> bool:
    """As in git, parent folders' rules count only within a repository.

    Nor do they count for a root that they ignore whole, as dotfiles' `*` does: it was asked for.
    """
    parent = os.path.dirname(base)
    if not any((folder / ".git").exists() for folder in Path(base).parents):
        return False
    walker = rignore.walk(
        Path(parent),
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        max_depth=1,
    )
    return Path(base) in walker


def _not_ignored(base: str, scope: _Scope) -> Iterator[str]:
    in_repository = _inherits_rules(base)
    walker = rignore.walk(
        Path(base),
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        read_parents_ignores=in_repository,
        require_git=in_repository,
        additional_ignores=[".*", *_GENERATED],
        additional_ignore_paths=[".recallignore"],
        should_exclude_entry=None if scope.whole else lambda path: not scope.includes(str(path)),
    )
    while True:
        try:
            yield from map(str, walker)
            return
        except (OSError, ValueError):
            continue  # an unreadable folder or name, which `walk` reports when it gets there


def _entries(folder: str, base: str, listing: Listing) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in scan}
    except OSError as error:
        _note_unreadable(listing, folder, error)
        return []
    for marker, reason in _MARKERS.items():
        if folder != base and marker <= entries.keys():
            listing.skipped[folder] = reason
            return []
    for name in _IGNORE_FILES & entries.keys():
        if not _is_utf8(entries[name].path):  # its rules would be lost without a word
            listing.skipped[folder] = f"its {name} cannot be read as UTF-8; save it as that"
            listing.unreadable.append(folder)
            return []
    return list(entries.values())


def _is_utf8(path: str) -> bool:
    try:
        return "\0" not in Path(path).read_text("utf-8")
    except (OSError, ValueError):
        return False


def _reason_to_skip(entry: os.DirEntry[str], base: str) -> str | None:
    if entry.name.startswith("."):
        return "hidden"
    if entry.is_symlink():
        inside = is_within(os.path.realpath(entry.path), base)
        return (
            "a link to another place in the root" if inside else "a link that leads out of the root"
        )
    if entry.is_dir():
        if entry.path.endswith(_LOGSEQ_COPIES):
            return "old copies of Logseq pages"
        if _is_spilled_output(entry):
            return "tool output that an agent set aside"
        is_cargo_output = (
            entry.name == "target" and Path(entry.path).with_name("Cargo.toml").exists()
        )
        return (
            "dependencies or build output" if entry.name in _GENERATED or is_cargo_output else None
        )
    if markings.is_key_file(entry.name):
        return "may hold keys or passwords"
    return None if entry.is_file() else "not a regular file"


def _is_spilled_output(folder: os.DirEntry[str]) -> bool:
    """Claude Code's lies in a folder named as its session is; Gemini's, beside the chats."""
    parent = os.path.dirname(folder.path)
    signs = {"tool-results": f"{parent}.jsonl", "tool-outputs": os.path.join(parent, "chats")}
    return folder.name in signs and os.path.exists(signs[folder.name])


def _note_file(listing: Listing, entry: os.DirEntry[str]) -> None:
    try:
        listing.files[entry.path] = entry.stat()
    except OSError as error:
        _note_unreadable(listing, entry.path, error)


def _note_unreadable(listing: Listing, path: str, error: OSError) -> None:
    listing.skipped[path] = f"unreadable: {error.strerror}"
    listing.unreadable.append(path)


def _printable(path: str) -> str:
    return path.encode("utf-8", "backslashreplace").decode()
