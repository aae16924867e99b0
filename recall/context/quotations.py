"""Hits as quotations: neighbours are merged, and one source's passages share their citation."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from recall.text.context import trail
from recall.text.quoting import quote
from recall.types import TRAIL_SEPARATOR, Hit


@dataclass(frozen=True)
class Stretch:
    """Drawers that follow one another in their source."""

    drawers: tuple[Hit, ...]

    @property
    def text(self) -> str:
        first = self.drawers[0]
        rest = (_joint(before, hit) + hit.text for before, hit in pairwise(self.drawers))
        return "".join([f"{first.speaker}: " if first.speaker else "", first.text, *rest])

    @property
    def place(self) -> str:
        first, last = self.drawers[0], self.drawers[-1]
        spans = {
            "line": (first.line_start, last.line_end),
            "page": (first.page, last.page),
            "turn": (first.turn, last.turn),
        }
        return ", ".join(
            f"{unit} {start}" if end in (start, None) else f"{unit}s {start}-{end}"
            for unit, (start, end) in spans.items()
            if start is not None
        )

    @property
    def cited(self) -> str:
        first = self.drawers[0]
        section = (
            trail(first.title, first.heading)
            .removeprefix(first.title)
            .removeprefix(TRAIL_SEPARATOR)
        )
        citation = ", ".join(filter(None, (first.id, self.place, section)))
        return f"[{citation}]{' ' if first.speaker else chr(10)}{self.text}"

    def to_json(self) -> dict[str, Any]:
        """As its first drawer's, but for the whole."""
        return self.drawers[0].to_json() | {
            "ids": [hit.id for hit in self.drawers],
            "line_end": self.drawers[-1].line_end,
            "score": max(hit.score for hit in self.drawers),
            "text": self.text,
        }


@dataclass(frozen=True)
class Quotation:
    """Stretches with the same `citation`, in reading order."""

    stretches: tuple[Stretch, ...] = ()

    @property
    def text(self) -> str:
        source, title, date = citation(self.stretches[0].drawers[0])
        body = "\n\n".join(stretch.cited for stretch in self.stretches)
        return quote(body, source=source, title=None if title in source else title, date=date)

    def may_touch(self, hit: Hit) -> bool:
        """Whether it is worth asking the store for the hit's neighbours."""
        held = (it for stretch in self.stretches for it in stretch.drawers)
        return any(abs((it.turn or 0) - (hit.turn or 0)) <= 1 for it in held)

    def including(self, hit: Hit, around: list[str]) -> Self:
        """`around` holds the ids of the hit and its neighbours in reading order, or none."""
        follows = set(pairwise(around))
        joined: tuple[Hit, ...] = (hit,)
        apart = []
        for stretch in self.stretches:
            if (stretch.drawers[-1].id, hit.id) in follows:
                joined = stretch.drawers + joined
            elif (hit.id, stretch.drawers[0].id) in follows:
                joined += stretch.drawers
            else:
                apart.append(stretch)
        return type(self)(tuple(sorted([*apart, Stretch(joined)], key=_position)))


def citation(hit: Hit) -> tuple[str, str, str]:
    return hit.source, hit.title, (hit.date or "")[:10]


def _position(stretch: Stretch) -> tuple[int, int, int]:
    first = stretch.drawers[0]
    return first.turn or 0, first.page or 0, first.line_start or 0


def _joint(before: Hit, hit: Hit) -> str:
    """What stood between two drawers, as nearly as their places tell."""
    if hit.turn != before.turn:
        return f"\n{hit.speaker}: "
    if hit.line_start and before.line_end:
        return "\n" * min(hit.line_start - before.line_end, 2) or " "
    return "\n"
