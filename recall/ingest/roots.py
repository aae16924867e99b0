"""Which root a path belongs to. A file belongs to the deepest root above it, and so to one only."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from recall.errors import UsageError
from recall.home import PathLike, real_path
from recall.ingest.placement import Wings
from recall.ingest.walk import is_reachable, is_within, walk
from recall.store.archive import Root


@dataclass(frozen=True)
class Plan:
    """All the roots, and the paths to walk in some of them."""

    roots: Sequence[Root]
    paths: Sequence[str]

    def reaches(self, root: Root) -> bool:
        """A root that has vanished from inside another was deleted; any other may be unmounted."""
        outer = owner((it for it in self.roots if it != root), root.path)
        deleted = outer and not os.path.exists(root.base) and self.reaches(outer)
        return bool(deleted) or is_reachable(root.base, root.identity)

    def targets(self) -> dict[Root, list[str]]:
        inner = [
            it.path for it in self.roots if any(is_within(it.path, path) for path in self.paths)
        ]
        targets: dict[Root, list[str]] = {}
        for path in dict.fromkeys([*self.paths, *inner]):
            if root := owner(self.roots, path):
                targets.setdefault(root, []).append(path)
        return {root: outermost(paths) for root, paths in targets.items()}


def resolve(path: PathLike) -> str:
    """The real, absolute form of a path that must exist."""
    resolved = real_path(path)
    if not os.fspath(path) or not os.path.exists(resolved):
        raise UsageError(
            f"{os.fspath(path)!r} does not exist or is unreachable; nothing was changed."
        )
    if resolved != resolved.encode("utf-8", "replace").decode():
        raise UsageError(f"The name {resolved!r} is not valid UTF-8; rename it.")
    return resolved


def everything(roots: Sequence[Root]) -> Plan:
    return Plan(roots, outermost(root.path for root in roots))


def including(roots: Sequence[Root], wings: Wings, paths: Iterable[str], wing: str | None) -> Plan:
    """Makes a root of each path that no root reaches, or that is to go into another wing."""
    paths = outermost(paths)
    for path in paths:
        covering = owner(roots, path)
        hidden = covering and os.path.isdir(path) and f"{os.sep}." in path[len(covering.path) :]
        if not covering or hidden or wing not in (None, covering.wing or covering.name):
            base = path if os.path.isdir(path) else os.path.dirname(path)
            new = Root(path, base, wings.name_of(base), wing)
            roots = [*(root for root in roots if not _absorbs(new, root)), new]
    return Plan(roots, paths)


def owner(roots: Iterable[Root], path: str) -> Root | None:
    above = (root for root in roots if is_within(path, root.path))
    return max(above, key=lambda root: len(root.path), default=None)


def outermost(paths: Iterable[str]) -> list[str]:
    unique = dict.fromkeys(paths)
    return [path for path in unique if not any(str(it) in unique for it in Path(path).parents)]


def _absorbs(outer: Root, inner: Root) -> bool:
    """A folder takes over the roots inside it, unless they were given a wing or it ignores them."""
    if inner.path == outer.path:
        return True
    if not is_within(inner.path, outer.path) or inner.wing not in (None, outer.wing):
        return False
    return bool(walk(outer.base, [inner.path]).files)
