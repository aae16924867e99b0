"""The documents and conversations in the archive. Each change gives an entry a new revision."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from recall.store.archive import Archive
from recall.store.database import strings
from recall.types import Document, Drawer, Turn

_FIELDS = (
    "key, origin, wing, room, title, date, agent, folder, redacted, tags, text, parent, subagent"
    ", copy"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A document has `text`; a conversation has `turns`, from the position `first_turn` on."""

    key: str
    origin: str
    wing: str
    room: str
    title: str = ""
    date: str | None = None
    agent: str | None = None
    folder: str | None = None
    redacted: str | None = None
    tags: Sequence[str] = ()
    text: str | None = None
    turns: Sequence[Turn] = ()
    first_turn: int = 0
    parent: str | None = None
    subagent: bool = False
    copy: Document | None = None  # of a file that is not here, in place of `text`


def put(archive: Archive, entry: Entry) -> None:
    """Adds the entry, in place of any with the same key."""
    with archive.write():
        remove(archive, [entry.key])
        revision = _next_revision(archive)
        row = archive.value(
            f"INSERT INTO entries(revision, rewritten, {_FIELDS})"
            " VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)"
            " RETURNING id",
            revision,
            entry.key,
            entry.origin,
            entry.wing,
            entry.room,
            entry.title,
            entry.date,
            entry.agent,
            entry.folder,
            entry.redacted,
            json.dumps(entry.tags),
            entry.text,
            entry.parent,
            entry.subagent,
            entry.copy and json.dumps(asdict(entry.copy)),
        )
        _append(archive, row, revision, entry.turns)


def merge(archive: Archive, entry: Entry, *, updating: bool = True) -> int:
    """Adds the turns whose ids are new, and returns how many. Nothing is ever removed.

    With `updating`, a known turn takes the new text, and the entry the new title and file.
    """
    turns = list({turn.id: turn for turn in entry.turns if turn.text.strip()}.values())
    with archive.write():
        rows = archive.run("SELECT id, title, origin FROM entries WHERE key = ?", entry.key)
        if not rows:
            if turns:
                put(archive, replace(entry, turns=turns))
            return len(turns)
        ((row, title, origin),) = rows
        stored = "SELECT text FROM turns WHERE entry = ? AND id = ?"
        texts = [(turn, archive.value(stored, row, turn.id)) for turn in turns]
        new = [turn for turn, text in texts if text is None]
        edited = [
            (it.text, row, it.id) for it, text in texts if updating and text not in (None, it.text)
        ]
        heading = (entry.title or title, entry.origin) if updating else (title, origin)
        rewritten = bool(edited) or heading != (title, origin)
        if new or rewritten:
            revision = _next_revision(archive)
            archive.run_each("UPDATE turns SET text = ? WHERE entry = ? AND id = ?", edited)
            _append(archive, row, revision, new)
            archive.run(
                "UPDATE entries SET revision = ?1, rewritten = iif(?2, ?1, rewritten), title = ?3,"
                " origin = ?4, redacted = iif(?7, ?5, coalesce(?5, redacted)) WHERE id = ?6",
                revision,
                rewritten,
                *heading,
                entry.redacted,
                row,
                bool(edited),
            )
        return len(new)


def remove(archive: Archive, keys: Iterable[str]) -> None:
    with archive.write():
        archive.run_each("DELETE FROM entries WHERE key = ?", ((key,) for key in keys))


def load(archive: Archive, key: str, *, after: int = 0) -> tuple[int, Entry] | None:
    """An entry with its revision. If it has only grown since `after`, just the new turns."""
    with archive.read(), archive.decoding():
        for row, revision, rewritten, *fields in archive.run(
            f"SELECT id, revision, rewritten, {_FIELDS} FROM entries WHERE key = ?", key
        ):
            named = dict(zip(_FIELDS.split(", "), fields, strict=True))
            rows = archive.run(
                "SELECT position, speaker, text, time, id, tool FROM turns"
                " WHERE entry = ? AND revision > ? ORDER BY position",
                row,
                after if after >= rewritten else 0,
            )
            turns = [
                Turn(speaker, text, when and datetime.fromisoformat(when), turn_id, bool(tool))
                for _, speaker, text, when, turn_id, tool in rows
            ]
            named["tags"], named["subagent"] = json.loads(named["tags"]), bool(named["subagent"])
            if copy := named["copy"] and json.loads(named["copy"]):
                named["copy"] = Document(
                    **copy | {"drawers": [Drawer(**it) for it in copy["drawers"]]}
                )
            return revision, Entry(**named, turns=turns, first_turn=rows[0][0] if rows else 0)
    return None


def has(archive: Archive, key: str) -> bool:
    with archive.read():
        return bool(archive.run("SELECT 1 FROM entries WHERE key = ?", key))


def copies_of(archive: Archive, paths: Iterable[str]) -> list[str]:
    """The keys of the imported copies of some files."""
    with archive.read():
        sql = "SELECT key FROM entries WHERE copy NOT NULL AND origin IN carray(?)"
        return archive.column(sql, strings(paths))


def changed_after(archive: Archive, revision: int, most: int) -> list[tuple[int, str]]:
    """The revisions and keys of the entries that were written next."""
    with archive.read():
        sql = "SELECT revision, key FROM entries WHERE revision > ? ORDER BY revision LIMIT ?"
        return archive.run(sql, revision, most)


def count_after(archive: Archive, revision: int) -> int:
    with archive.read():
        return int(archive.value("SELECT count(*) FROM entries WHERE revision > ?", revision))


def headers(archive: Archive, keys: Iterable[str] | None = None) -> list[Entry]:
    """Every entry, or those with the keys, without its content."""
    sql = "SELECT key, origin, wing, room, '', date, agent, folder, redacted FROM entries"
    with archive.read():
        if keys is None:
            return [Entry(*row) for row in archive.run(sql)]
        return [Entry(*row) for row in archive.run(f"{sql} WHERE key IN carray(?)", strings(keys))]


def move(archive: Archive, key: str, wing: str) -> None:
    with archive.write():
        if archive.run("SELECT 1 FROM entries WHERE key = ? AND wing != ?", key, wing):
            sql = "UPDATE entries SET wing = ?1, revision = ?2, rewritten = ?2 WHERE key = ?3"
            archive.run(sql, wing, _next_revision(archive), key)


def _append(archive: Archive, row: int, revision: int, turns: Sequence[Turn]) -> None:
    last = archive.value("SELECT max(position) FROM turns WHERE entry = ?", row)
    archive.run_each(
        "INSERT INTO turns(entry, position, revision, speaker, time, id, tool, text)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                row,
                position,
                revision,
                it.speaker,
                it.time and it.time.isoformat(),
                it.id,
                it.tool,
                it.text,
            )
            for position, it in enumerate(turns, 0 if last is None else last + 1)
        ),
    )


def _next_revision(archive: Archive) -> int:
    """Revisions follow the clock, so they also rise across a replaced archive file."""
    revision = max(time.time_ns(), (archive.get("revision") or 0) + 1)
    archive.set("revision", revision)
    return int(revision)
