"""Sources as the ends of links: by their path, by their name, and by what they link to."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from recall.store import labels
from recall.store.database import strings
from recall.store.index import Index
from recall.text import analyzer

_LABELLED = "id IN (SELECT source FROM labels WHERE name = ? AND value IN carray(?))"


class Page(NamedTuple):
    id: str  # of its first drawer past any front matter
    origin: str
    wing: str
    names: list[str]  # its title, then its aliases


def at(index: Index, paths: Iterable[str]) -> list[Page]:
    return _pages(index, "origin IN carray(?)", strings(paths))


def named_like(index: Index, names: Iterable[str]) -> list[Page]:
    """Those with a title or alias that has the same words as one of the names."""
    forms = (" ".join(analyzer.tokens(name)) for name in names)
    return _pages(index, _LABELLED, labels.NAME, strings(forms))


def linking_to(index: Index, keys: Iterable[str]) -> list[Page]:
    return _pages(index, _LABELLED, labels.LINK, strings(keys))


def _pages(index: Index, condition: str, *values: Any) -> list[Page]:
    first = "SELECT printf('%016x', id) FROM drawers WHERE source = sources.id ORDER BY aside, row"
    rows = index.run(
        f"SELECT ({first} LIMIT 1), origin, wing, title, json_extract(about, '$[0]') FROM sources"
        f" WHERE {condition} AND drawers AND kind NOT IN ('conversation', 'history') ORDER BY key",
        *values,
    )
    return [Page._make([*place, [title, *json.loads(aliases)]]) for *place, title, aliases in rows]
