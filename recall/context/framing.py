"""The text that an agent is given: blocks within a budget, after the standing lessons."""

from collections.abc import Sequence
from typing import TypeVar

from recall.errors import UsageError
from recall.home import PathLike
from recall.library import Library
from recall.memory.lessons import Lessons
from recall.records import Lesson, Record
from recall.text.budget import tokens
from recall.text.quoting import PREAMBLE, quote

SMALLEST_BUDGET = 100
SHARE = 0.25  # of a budget: the most that lessons may take, and that facts may

Kept = TypeVar("Kept", bound=Record)


def cost(block: str) -> int:
    """With its line end, so that blocks together never cost more than their sum."""
    return tokens(f"{block}\n")


class Frame:
    def __init__(self, budget: int) -> None:
        if budget < SMALLEST_BUDGET:
            raise UsageError(f"The budget must be at least {SMALLEST_BUDGET} tokens.")
        self.budget, self.left = budget, budget - cost(PREAMBLE)
        self.notes: list[str] = []
        self._blocks: list[str] = []

    @property
    def text(self) -> str:
        return "\n".join([PREAMBLE, *self._blocks]) if self._blocks else ""

    def add(self, *forms: str, within: int | None = None) -> bool:
        """Adds the first of a block's forms that fits, if any does."""
        room = self.left if within is None else min(within, self.left)
        for form in forms:
            if (price := cost(form)) <= room:
                self._blocks.append(form)
                self.left -= price
                return True
        return False

    def add_records(self, records: Sequence[Kept], kind: str) -> tuple[Kept, ...]:
        """Those that fit their share, best first. Half a rule would mislead, so none is cut."""
        room, kept = min(int(self.budget * SHARE), self.left), list[Kept]()
        for record in records:
            if cost(_listed([*kept, record], kind)) <= room:
                kept.append(record)
        if kept:
            self.add(_listed(kept, kind))
        if len(kept) < len(records):
            self.notes.append(f"Only {len(kept)} of the {len(records)} {kind} fit this budget.")
        return tuple(kept)

    def add_lessons(
        self, library: Library, folder: PathLike | None, wing: str | None
    ) -> tuple[Lesson, ...]:
        return self.add_records(Lessons(library).active(folder, wing), "lessons")


def _listed(records: Sequence[Record], kind: str) -> str:
    return quote("\n".join(f"[{it.id}] {it.wording}" for it in records), source=kind)
