"""Documents and conversations that live in the archive, and the index's catching up with them."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime

from recall.errors import UsageError
from recall.ingest.chunking import cut_turns
from recall.ingest.mirror import BATCH
from recall.ingest.readers.markdown import read_markdown
from recall.records import Document, Source, Turn
from recall.store import segments, sources
from recall.store.archive import Archive, Entry
from recall.store.index import Index
from recall.text import dates, markup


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
    """An entry from a caller's values. Whatever gets past here, the index must be able to take."""
    origin, wing, room = _text("id", source_id), _text("wing", wing), _text("room", room)
    if not (origin.strip() and wing.strip() and room.strip()):
        raise UsageError("A source's id, wing and room must not be empty.")
    return Entry(
        key=f"/{origin}",  # a file's key starts with its root's name, which is never empty
        origin=origin,
        wing=wing,
        room=room,
        title=_text("title", title or ""),
        date=_iso_date(when),
        tags=[_text("tag", tag) for tag in tags],
        text=None if text is None else _text("text", text),
        turns=[_checked_turn(turn) for turn in turns],
    )


def catch_up(archive: Archive, index: Index) -> None:
    """Indexes, by keyword, what the archive has gained."""
    while True:
        with index.read():
            start = revision = index.get("revision")
        batch, size = [], 0
        while size < BATCH and (following := archive.next_after(revision)):
            revision, entry = following
            batch.append(sources.analyze(_source_of(entry)))
            size += max(1, len(batch[-1].ids))
        if not batch:
            return
        with index.write():
            if index.get("revision") == start:  # or else another process was quicker
                latest = {analyzed.source.key: analyzed for analyzed in batch}
                sources.replace(index, list(latest.values()), mirrored=False)
                index.set("revision", revision)
        segments.tidy(index)


def _source_of(entry: Entry) -> Source:
    if entry.text is None:
        first_time = next((turn.time.isoformat() for turn in entry.turns if turn.time), None)
        document = Document("", cut_turns(entry.turns), "conversation", first_time)
    else:
        document = read_markdown(entry.text, "", [])
    document = replace(
        document,
        title=entry.title or document.title,
        date=entry.date or document.date,
        tags=[*entry.tags, *document.tags],
    )
    return Source(entry.key, entry.origin, entry.wing, entry.room, document)


def _checked_turn(turn: object) -> Turn:
    if not isinstance(turn, Turn) or not isinstance(turn.time, datetime | None):
        raise UsageError(f"Expected Turn(speaker, text, time as a datetime), not {turn!r:.80}.")
    return replace(turn, speaker=_text("speaker", turn.speaker), text=_text("text", turn.text))


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"The {name} must be a string, not {type(value).__name__}.")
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
