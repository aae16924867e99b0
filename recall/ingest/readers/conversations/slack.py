"""Slack's exports: lists of people and channels, and a file for each channel and day."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

from recall.errors import UnreadableError
from recall.ingest.readers.conversations import arrays, packing, slack_text, sniffing
from recall.ingest.readers.conversations.values import Record, Skipped, string, time_of
from recall.ingest.readers.protocol import File, Transcript
from recall.types import Turn

_PEOPLE = ("users.json", "org_users.json")
LISTS = (*_PEOPLE, "channels.json", "groups.json", "dms.json", "mpims.json")

_DAY = re.compile(r"/\d{4}-\d\d-\d\d\.json$")
_SAID = (None, "bot_message", "file_comment", "file_share", "me_message", "thread_broadcast")
_NOISE = re.compile(r"(?:bot|channel|group|huddle|message|reminder|(?:un)?pinned)_|tombstone")


@dataclass
class _Workspace:
    names: dict[str, str] = field(default_factory=dict)  # of people and channels, by id
    channels: dict[str, str] = field(default_factory=dict)  # ids, by the name of their folder

    @classmethod
    def listed(cls, entries: Iterable[tuple[str, Any]]) -> "_Workspace":
        workspace = cls()
        for source, entry in entries:
            match entry:
                case {"id": str(person)} if source.endswith(_PEOPLE):
                    workspace.names[person] = _name_of(entry) or person
                case {"id": str(channel), "name": str(name)}:
                    workspace.names[channel] = string(name)
                    workspace.channels[name] = channel
                case {"id": str(channel), "members": list(members)}:
                    people = (workspace.names.get(it, it) for it in map(string, members))
                    workspace.names[channel] = ", ".join(people)
        return workspace


def recognises(file: File) -> bool:
    names = sniffing.members(file)
    if any(name.endswith(LISTS) for name in names):
        return any(map(_DAY.search, names))
    return any(it.get("type") == "message" and "ts" in it for it in sniffing.first_items(file))


def read(file: File) -> Iterator[Transcript]:
    skipped = Skipped()
    try:
        if names := sniffing.members(file):
            yield from _read_zip(file.path, names, skipped)
        else:
            folder = file.path.absolute().parent
            lists = (folder.parent / name for name in LISTS)
            workspace = _unpacked(
                tuple((it, it.stat().st_mtime_ns) for it in lists if it.is_file())
            )
            with file.path.open("rb") as stream:
                messages = arrays.items(stream, file.path.name)
                yield from _transcripts(folder.name, messages, workspace, skipped)
    finally:
        skipped.report(file)


def _read_zip(path: Path, names: list[str], skipped: Skipped) -> Iterator[Transcript]:
    lists = [name for wanted in LISTS for name in names if name.rpartition("/")[2] == wanted]
    with packing.unzipped(path) as archive:
        workspace = _Workspace.listed(arrays.of_each(packing.streams(archive, lists)))
        entries = arrays.of_each(packing.streams(archive, sorted(filter(_DAY.search, names))))
        for day, group in groupby(entries, key=lambda entry: entry[0]):
            messages = (message for _, message in group)
            yield from _transcripts(PurePosixPath(day).parent.name, messages, workspace, skipped)


@lru_cache(maxsize=1)  # thousands of day files share these lists
def _unpacked(lists: tuple[tuple[Path, int], ...]) -> _Workspace:
    streams = ((path.name, BytesIO(path.read_bytes())) for path, _modified in lists)
    return _Workspace.listed(arrays.of_each(streams))


def _transcripts(
    folder: str, messages: Iterable[Any], workspace: _Workspace, skipped: Skipped
) -> Iterator[Transcript]:
    """The threads and the loose messages of one day file."""
    folder = string(unicodedata.normalize("NFC", folder))
    channel = workspace.channels.get(folder, folder)  # its id outlasts a renaming
    room = workspace.names.get(channel, folder)
    groups: dict[str, list[Turn]] = {}
    try:
        for message in messages:
            with skipped.if_malformed():
                if message.get("subtype") not in _SAID:
                    if not _NOISE.match(message["subtype"]):
                        skipped.unknown(message["subtype"])
                elif (turn := _turn_of(message, workspace)).text:
                    group = string(message.get("thread_ts")) or f"{turn.time:%Y-%m-%d}"
                    groups.setdefault(f"{channel}/{group}", []).append(turn)
    except UnreadableError:
        yield from _grouped(groups, room)
        raise
    yield from _grouped(groups, room)


def _grouped(groups: dict[str, list[Turn]], room: str) -> Iterator[Transcript]:
    return (Transcript(key, "slack", turns, f"#{room}", room=room) for key, turns in groups.items())


def _turn_of(message: Record, workspace: _Workspace) -> Turn:
    user = string(message.get("user"))
    speaker = (
        workspace.names.get(user)
        or _name_of(message.get("user_profile") or message.get("bot_profile") or {})
        or string(message.get("username") or user or message.get("bot_id") or "unknown")
    )
    text = slack_text.words(message, workspace.names)
    return Turn(speaker, text, time_of(float(message["ts"])), string(message["ts"]))


def _name_of(person: Record) -> str:
    match person:
        case {"profile": dict(profile)}:
            person = {**person, **{name: value for name, value in profile.items() if value}}
    return string(person.get("display_name") or person.get("real_name") or person.get("name"))
