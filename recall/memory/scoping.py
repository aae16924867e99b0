"""Narrowing a reading of the whole home to one wing."""

from collections.abc import Callable

from recall.library import Library
from recall.search.filters import existing_wings, is_among
from recall.store import catalog


def wing_test(library: Library, wing: str | None) -> Callable[[str], bool]:
    """Says which wings to read. A mistyped one is refused, or it would pass for a clean one."""
    if wing is None:
        return library.sees
    with library.lock:
        library.indexer.prepare_to_read()
        with (index := library.indexer.databases.index).read():
            visible = [it.name for it in catalog.wings(index) if library.sees(it.name)]
    chosen = existing_wings([wing], visible)
    return lambda other: is_among(other, chosen)
