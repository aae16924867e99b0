"""A context pack: the best passages for a task that fit a budget, each with its citation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any, Unpack

from recall.context import repeats
from recall.context.framing import Frame, cost
from recall.context.quotations import Quotation, Stretch, citation
from recall.home import PathLike
from recall.library import Library
from recall.records import Fact, Lesson
from recall.search.excerpt import excerpt
from recall.search.filters import FilterOptions, names
from recall.search.query import Query
from recall.text.budget import tokens
from recall.types import BUDGET, Hit

MOST_DRAWERS = 500
THIN = "The evidence is thin: nothing stored matches the task well, and these are only the nearest."
NOTHING = "Nothing stored matches the task."
NO_ROOM = "No passage fits this budget."

_SHORT_DRAWER = 25  # tokens; trying a hit for each is enough to fill the budget
_LEAST_DEPTH = 150  # a deeper search scores more drawers in full: 0.013 more of LoCoMo's evidence
_THIN_SHARE = 0.5  # of the room, for passages that are probably beside the point
_SHORTEST_EXCERPT = 40  # characters


@dataclass(frozen=True)
class Pack:
    """`text` is for an agent. The other fields hold the same, for a program."""

    task: str
    budget: int
    text: str
    lessons: tuple[Lesson, ...]
    facts: tuple[Fact, ...]
    passages: tuple[Stretch, ...]
    weak: bool
    notes: list[str]

    @property
    def hits(self) -> list[Hit]:
        return [hit for passage in self.passages for hit in passage.drawers]

    def to_json(self) -> dict[str, Any]:
        return {
            "task": self.task,
            "budget": self.budget,
            "tokens": tokens(self.text),
            "text": self.text,
            "lessons": [it.to_json() for it in self.lessons],
            "facts": [it.to_json() for it in self.facts],
            "passages": [it.to_json() for it in self.passages],
            "weak": self.weak,
            "notes": self.notes,
        }


def pack(
    library: Library,
    task: str,
    budget: int = BUDGET,
    *,
    prefer: str | None = None,
    folder: PathLike | None = None,
    now: date | None = None,
    **filters: Unpack[FilterOptions],
) -> Pack:
    """The lessons are those of the wing that is named or preferred, or else of the `folder`."""
    frame = Frame(budget)
    found = library.search(task, depth(budget), per_source=0, now=now, prefer=prefer, **filters)
    lessons = frame.add_lessons(library, folder, next(iter(names(filters.get("wing"))), prefer))
    facts = frame.add_records(found.facts, "current facts")
    thin = found.weak and not facts
    if thin:
        frame.add(THIN if found else NOTHING)
    shown = {record.id for record in (*lessons, *facts)}
    fresh = repeats.distinct(hit for hit in found if hit.id not in shown)
    hits = islice(fresh, budget // _SHORT_DRAWER)
    room = int(frame.left * _THIN_SHARE) if thin else frame.left
    quotations = _choose(library, hits, Query.parse(task), room)
    for quotation in quotations:
        frame.add(quotation.text)
    passages = tuple(stretch for it in quotations for stretch in it.stretches)
    notes = found.notes + frame.notes
    return Pack(task, budget, frame.text or NO_ROOM, lessons, facts, passages, thin, notes)


def depth(budget: int) -> int:
    """How many hits a pack asks the search for."""
    return min(max(budget // _SHORT_DRAWER, _LEAST_DEPTH), MOST_DRAWERS)


def _choose(library: Library, hits: Iterable[Hit], query: Query, room: int) -> list[Quotation]:
    """Takes each hit that still fits, best first. Only the very best is cut to make it fit.

    Ordering by score for each token did no better on LoCoMo or LongMemEval.
    """
    chosen: dict[object, tuple[Quotation, int]] = {}
    for rank, hit in enumerate(hits):
        if rank and tokens(hit.text) > room:
            continue
        before, paid = chosen.get(citation(hit), (Quotation(), 0))
        around = _around(library, hit) if before.may_touch(hit) else []
        for form in [hit] if rank else _shrinking(hit, query):
            after = before.including(form, around)
            if (price := cost(after.text)) <= room + paid:
                chosen[citation(hit)] = after, price
                room -= price - paid
                break
    return [quotation for quotation, _ in chosen.values()]


def _around(library: Library, hit: Hit) -> list[str]:
    """Turns' numbers do not tell: one export holds many conversations."""
    with library.viewing() as view:
        return [it.id for it in view.around(int(hit.id, 16), 1)]


def _shrinking(hit: Hit, query: Query) -> Iterator[Hit]:
    yield hit
    width = len(hit.text)
    while (width := width * 4 // 5) >= _SHORTEST_EXCERPT:
        yield replace(hit, text=excerpt(hit.text, query, width))
