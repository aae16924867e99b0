"""Filters as callers write them, checked against what the index holds."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from typing import TypedDict, get_args

from recall.errors import UsageError
from recall.reports import WingSummary
from recall.text import analyzer, dates, markup, relative_dates
from recall.types import Filters, Kind

Names = str | Iterable[str] | None
Day = date | str | None


class FilterOptions(TypedDict, total=False):
    """Several names allow any of them, except that every `tag` and `where` must hold."""

    wing: Names
    room: Names
    tag: Names
    kind: Names
    speaker: Names
    agent: Names
    path: Names  # globs
    where: Mapping[str, object] | Names  # on front matter: a mapping, or "KEY=VALUE"
    since: Day
    until: Day


def parse(options: FilterOptions) -> Filters:
    """A month or a year stands for its first day in `since` and for its last in `until`."""
    if unknown := options.keys() - FilterOptions.__annotations__:
        raise UsageError(_unknown("option", min(unknown), FilterOptions.__annotations__))
    first, last = _period("since", options.get("since")), _period("until", options.get("until"))
    if first and last and first.start > last.end:
        raise UsageError(f"since ({first.start}) is after until ({last.end}).")
    kinds = tuple(kind.lower() for kind in names(options.get("kind")))
    if unknown := set(kinds).difference(get_args(Kind)):
        raise UsageError(
            f"The kind must be one of {', '.join(get_args(Kind))}, not {min(unknown)!r};"
            " a note's own kind is `where kind=...`."
        )
    return Filters(
        wings=names(options.get("wing")),
        rooms=names(options.get("room")),
        tags=names(options.get("tag")),
        kinds=kinds,
        speakers=names(options.get("speaker")),
        agents=tuple(agent.lower() for agent in names(options.get("agent"))),
        paths=names(options.get("path")),
        properties=tuple(_properties(options.get("where"))),
        since=first.start if first else None,
        until=last.end if last else None,
    )


def _properties(where: Mapping[str, object] | Names) -> Iterator[tuple[str, str]]:
    for pair in (
        (f"{key}={it}" for key, it in where.items()) if isinstance(where, Mapping) else names(where)
    ):
        key, _, value = pair.partition("=")
        if not (key.strip() and value.strip()):
            raise UsageError(f"{pair!r} is not of the form KEY=VALUE.")
        yield key, value


def names(given: Names) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else given or ()
    return tuple(markup.storable(str(it)).replace("\0", "\ufffd") for it in listed)


def is_among(wing: str, confinement: Collection[str]) -> bool:
    return not confinement or wing.casefold() in map(str.casefold, confinement)


def resolve(
    filters: Filters, wings: Collection[WingSummary], confinement: tuple[str, ...], notes: list[str]
) -> Filters:
    """Spells wings and rooms as the index does. A room may be empty, but a wing must exist."""
    wings = [wing for wing in wings if is_among(wing.name, confinement)]
    wing_names = {wing.name for wing in wings}
    room_names = {room.name for wing in wings for room in wing.rooms}
    existing_wings(filters.wings, wing_names)
    notes += (
        _unknown("room", it, room_names) for it in filters.rooms if not _same([it], room_names)
    )
    rooms = _same(filters.rooms, room_names) or filters.rooms
    chosen = _same(filters.wings or confinement, wing_names) or confinement
    return replace(filters, wings=chosen, rooms=rooms)


def existing_wings(wanted: Collection[str], known: Collection[str]) -> tuple[str, ...]:
    """As they are spelt in `known`."""
    for wing in wanted:
        if not _same([wing], known):
            raise UsageError(_unknown("wing", wing, known))
    return _same(wanted, known)


def _same(wanted: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """Accents are overlooked only if need be, so that `resume` does not also bring `résumé`."""
    found: set[str] = set()
    for name in wanted:
        alike = [it for it in known if analyzer.fold(it) == analyzer.fold(name)]
        found.update([it for it in alike if it.casefold() == name.casefold()] or alike)
    return tuple(sorted(found))


def _unknown(what: str, name: str, known: Collection[str]) -> str:
    nearest = get_close_matches(name, sorted(known), n=1, cutoff=0)
    hint = f"the nearest is {nearest[0]!r}" if nearest else "nothing is indexed yet"
    return f"There is no {what} {name!r}; {hint}."


def _period(option: str, day: Day) -> dates.Period | None:
    if day is None:
        return None
    try:
        text = str(day).strip()
        period = dates.find_period(text) or relative_dates.find_relative_period(text, date.today())
    except ValueError as error:
        raise UsageError(f"The date for {option}, {error}.") from None
    if period is None or period.yearly:
        raise UsageError(f"{day!r} is not a date for {option}; write YYYY-MM-DD, YYYY-MM or YYYY.")
    return period
