"""Facts and front matter in one form."""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from recall.ingest.readers import properties
from recall.memory.checking import values
from recall.memory.checking.findings import Citation
from recall.memory.checking.knowledge import Belief
from recall.records import Fact
from recall.store.properties import Described
from recall.text import markup

# These keys describe the note or its look, and not its subject.
_BOOKKEEPING = re.compile(
    rf"{'|'.join(properties.DATE_KEYS)}|title|name|alias(?:es)?|tags?|id|uid|description|summary"
    r"|(?:date-|last-)?(?:updated|modified|edited|reviewed)(?:-at|-on)?|lastmod|css-?class(?:es)?"
    r"|publish|public|draft|layout|template|permalink|slug|icon|banner|cover|image|collapsed"
    r"|filters|(?:logseq|excalidraw|kanban)[.-].*"
)
_LONGEST_VALUE = 80  # characters; more is prose


def of_facts(facts: Iterable[Fact], day: date) -> Iterator[Belief]:
    """Those that have begun by the day."""
    for fact in facts:
        if (fact.since or "") <= day.isoformat():
            ended = None if fact.holds_on(day) else fact.until
            citation = Citation(fact.id, fact.wording)
            yield Belief(fact.subject, fact.predicate, fact.object, citation, ended, fact.since)


def of_note(note: Described) -> Iterator[Belief]:
    title = note.names[0]
    for key, written in note.properties.items():
        if title and not _BOOKKEEPING.fullmatch(key):
            wording = markup.link_labels(f"{title} has {key}: {', '.join(written)}")
            citation = Citation(note.drawer, wording, note.origin)
            for item in (item for value in written for item in _items(value)):
                if len(item) <= _LONGEST_VALUE:
                    yield Belief(title, key, item, citation)


def _items(value: str) -> list[str]:
    """The commas of "1,200" and "May 3, 1990" make no list."""
    if value[:1] != "[" and values.whole(value).kind in ("number", "date"):
        return [value]
    return [item.rpartition("|")[2] for item in properties.items(value)]
