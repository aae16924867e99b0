"""What notes say about themselves in their front matter."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from recall.store import labels
from recall.store.index import Index
from recall.text import analyzer


class Described(NamedTuple):
    row: int  # of the note's first drawer
    drawer: str
    origin: str
    wing: str
    names: Sequence[str]  # its title first
    properties: Mapping[str, Sequence[str]]


def described(index: Index) -> Iterator[Described]:
    """The notes that have any properties."""
    for *place, title, about in index.run(
        "SELECT row, printf('%016x', drawers.id), origin, wing, title, about FROM sources"
        " JOIN drawers ON row = (SELECT min(row) FROM drawers WHERE source = sources.id)"
        " WHERE kind = 'note' AND about NOT LIKE '%{}]' ORDER BY key"
    ):
        with index.decoding():
            aliases, _, properties = json.loads(about)
        yield Described._make((*place, [title, *aliases], properties))


def wings_with_title(index: Index, name: str) -> list[str]:
    """Those in which a source has that title or alias."""
    return index.column(
        "SELECT DISTINCT wing FROM labels JOIN sources ON id = source WHERE name = ? AND value = ?",
        labels.NAME,
        " ".join(analyzer.tokens(name)),
    )
