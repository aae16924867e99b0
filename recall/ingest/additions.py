"""Entries for the archive: checking a caller's values, and scrubbing."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime

from recall.errors import UsageError
from recall.ingest import readers
from recall.ingest.privacy.markings import is_private, quotes_private_note
from recall.ingest.privacy.scrubbing import Scrubber
from recall.ingest.readers.protocol import MAX_BYTES, MAX_LINES
from recall.store.entries import Entry
from recall.text import dates, markup
from recall.types import Turn

MAX_NAME = 1000  # characters; a name is repeated with each drawer


def added_key(source_id: str) -> str:
    """No other key starts with a slash."""
    return f"/{source_id}"


def is_added(key: str) -> bool:
    return key.startswith(added_key(""))


def new_entry(
    source_id: str,
    *,
    wing: str,
    room: str,
    title: str | None,
    when: date | str | None,
    tags: Iterable[str],
    text: str | None = None,
    turns: Iterable[Turn] = (),
) -> Entry:
    """Whatever gets past here, the index must be able to take."""
    origin, wing, room = _name("id", source_id), _name("wing", wing), _name("room", room)
    if not (origin.strip() and wing.strip() and room.strip()):
        raise UsageError("A source's id, wing and room must not be empty.")
    entry = Entry(added_key(origin), origin, wing, room, date=_iso_date(when))
    if text is not None:
        text = _text("text", text)
        lower = text.lower()
        if ("private" in lower or "sensitivity" in lower) and is_private(
            readers.parse_markdown(text)
        ):
            return replace(entry, text="", redacted="all of it, as it is marked private")
    return replace(
        entry,
        title=_text("title", title or ""),
        tags=[_name("tag", tag) for tag in tags],
        text=text,
        turns=[_checked_turn(turn) for turn in turns],
    )


def scrubbed(entry: Entry, scrubber: Scrubber) -> Entry:
    def clean(text: str) -> str:
        return scrubber(markup.storable(text))

    cleaned = replace(
        entry,
        origin=entry.origin if entry.agent else clean(entry.origin),
        key=entry.key if entry.agent else clean(entry.key),
        title=clean(entry.title),
        tags=list(map(clean, entry.tags)),
        text=entry.text and clean(entry.text),
        turns=[
            replace(it, speaker=clean(it.speaker)[:MAX_NAME], text=clean(it.text))
            for it in entry.turns
            if not (entry.agent and it.tool and quotes_private_note(it.text))
        ],
    )
    return replace(cleaned, redacted=entry.redacted or scrubber.summary)


def _checked_turn(turn: object) -> Turn:
    if not isinstance(turn, Turn) or not isinstance(turn.time, datetime | None):
        raise UsageError("Each turn must be a Turn(speaker, text), with any time as a datetime.")
    return replace(turn, speaker=_name("speaker", turn.speaker), text=_text("text", turn.text))


def _name(name: str, value: object) -> str:
    if "\0" in (text := _text(name, value)) or len(text) > MAX_NAME:
        raise UsageError(f"The {name} must have at most {MAX_NAME} characters, and no null one.")
    return text


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"The {name} must be a string, not {type(value).__name__}.")
    if len(value) > MAX_BYTES or value.count("\n") > MAX_LINES:
        raise UsageError(
            f"The {name} has over {MAX_BYTES:,} characters or {MAX_LINES:,} lines; add it in parts."
        )
    return markup.storable(value)


def _iso_date(when: date | str | None) -> str | None:
    if when is None or isinstance(when, date):
        return when.isoformat() if when else None
    try:
        if day := dates.find_day(_text("date", when)):
            return day
    except ValueError as error:
        raise UsageError(f"The date {error}.") from None
    raise UsageError(f"{when!r} is not a date; write it as YYYY-MM-DD.")
