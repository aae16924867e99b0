"""The facts that go with a search: the current ones of the entities that its query names."""

from collections.abc import Callable
from datetime import date

from recall.ingest import remembered
from recall.ingest.indexer import Indexer
from recall.records import Fact
from recall.store import record_table

MOST = 10


def named_in(indexer: Indexer, query: str, day: date, is_seen: Callable[[str], bool]) -> list[Fact]:
    """An object counts only if it is written as a name: `green` is a colour of many things."""
    index = indexer.databases.index
    if not record_table.has_facts(index):
        return []
    names = set(record_table.names_in(query))
    rows = record_table.facts_of(index, names)
    if remembered.stale(index, rows):
        indexer.follow_memory([Fact.folder])
        rows = record_table.facts_of(index, names)
    facts = [row.record for row in rows if isinstance(row.record, Fact) and is_seen(row.wing)]
    current = sorted((it for it in facts if it.holds_on(day)), key=lambda it: it.created)[::-1]
    about = [it for it in current if record_table.name_form(it.subject) in names]
    of_names = (it for it in current if not it.object.islower() and it.object[0].isalpha())
    return list(dict.fromkeys([*about, *of_names]))[:MOST]
