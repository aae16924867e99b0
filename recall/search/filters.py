"""Filters as callers write them, checked against what the index holds."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date
from difflib import get_close_matches

from recall.errors import UsageError
from recall.records import Filters
from recall.reports import WingSummary
from recall.text import analyzer, dates

Names = str | Iterable[str] | None
Day = date | str | None


def parse(wing: Names, room: Names, tag: Names, since: Day, until: Day) -> Filters:
    """A month or a year stands for its first day in `since` and for its last in `until`."""
    first, last = _period("since", since), _period("until", until)
    if first and last and first.start > last.end:
        raise UsageError(f"since ({first.start}) is after until ({last.end}).")
    return Filters(
        names(wing),
        names(room),
        names(tag),
        first.start if first else None,
        last.end if last else None,
    )


def names(given: Names) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def resolve(filters: Filters, wings: Collection[WingSummary], notes: list[str]) -> Filters:
    """Spells wings and rooms as the index does. A room may be empty, but a wing must exist."""
    wing_names = {wing.name for wing in wings}
    room_names = {room.name for wing in wings for room in wing.rooms}
    for wing in filters.wings:
        if not _same([wing], wing_names):
            raise UsageError(_unknown("wing", wing, wing_names))
    notes += (
        _unknown("room", it, room_names) for it in filters.rooms if not _same([it], room_names)
    )
    rooms = _same(filters.rooms, room_names) or filters.rooms
    return replace(filters, wings=_same(filters.wings, wing_names), rooms=rooms)


def _same(wanted: Iterable[str], known: Iterable[str]) -> tuple[str, ...]:
    folded = set(map(analyzer.fold, wanted))
    return tuple(sorted(name for name in known if analyzer.fold(name) in folded))


def _unknown(what: str, name: str, known: Collection[str]) -> str:
    nearest = get_close_matches(name, sorted(known), n=1, cutoff=0)
    hint = f"the nearest is {nearest[0]!r}" if nearest else "nothing is indexed yet"
    return f"There is no {what} {name!r}; {hint}."


def _period(option: str, day: Day) -> dates.Period | None:
    if day is None:
        return None
    try:
        period = dates.find_period(day.isoformat() if isinstance(day, date) else day.strip())
    except ValueError as error:
        raise UsageError(f"The date for {option}, {error}.") from None
    if period is None or period.yearly:
        raise UsageError(f"{day!r} is not a date for {option}; write YYYY-MM-DD, YYYY-MM or YYYY.")
    return period
