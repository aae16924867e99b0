"""Changing the files of `memory/`, and `journal.jsonl`, which has a line for each change.

A change is first noted in `.pending`, so that one of several files is finished after a crash.
The caller holds the lock.
"""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from recall.disk import decoded, replacing
from recall.records import FOLDERS

FORMAT = 1
FILE = "journal.jsonl"

_PENDING, _DRAFT = ".pending", ".draft"
_RECORD_PATH = re.compile(rf"(?:{'|'.join(FOLDERS)})/[^/\\:\0]+\.md", re.IGNORECASE)


@dataclass(frozen=True)
class Edit:
    """One record's file before and after a change. None is no file."""

    record: str
    wing: str
    path: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Change:
    id: str
    time: str
    author: str
    action: str
    summary: str
    why: str | None
    edits: tuple[Edit, ...]
    undoes: str | None = None

    def to_json(self) -> dict[str, Any]:
        """Without the files' texts, which a person may have typed a secret into."""
        shown = {name: value for name, value in vars(self).items() if name != "edits"}
        return shown | {"records": [edit.record for edit in self.edits]}

    def to_line(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False).encode() + b"\n"

    @classmethod
    def from_line(cls, line: bytes | str) -> "Change | None":
        """None for a line that is torn, of another format, or about other files than records."""
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            stated = json.loads(line)
            if stated.pop("format") == FORMAT:
                edits = tuple(Edit(**edit) for edit in stated.pop("edits"))
                if edits and all(is_record_path(edit.path) for edit in edits):
                    return cls(**stated, edits=edits)
        return None


def is_record_path(path: str) -> bool:
    return bool(_RECORD_PATH.fullmatch(path)) and path.partition("/")[0] in FOLDERS


def text_of(file: Path) -> str | None:
    try:
        return decoded(file.read_bytes())
    except FileNotFoundError:
        return None


def apply(folder: Path, change: Change, told: Change) -> None:
    """`told` is the change as the journal may keep it: without what a person hid in the files."""
    put(folder, _PENDING, change.to_line() + told.to_line())
    settle(folder)


def settle(folder: Path) -> None:
    """Carries out the pending change, or what is left of it."""
    if not (pending := folder / _PENDING).exists():
        return
    match list(map(Change.from_line, pending.read_bytes().splitlines())):
        case [Change() as change, Change() as told]:
            for edit in change.edits:
                _carry_out(folder, edit)
            append(folder, [told])
    pending.unlink()


def append(folder: Path, new: Iterable[Change]) -> None:
    """Nothing is added if the journal already ends with them."""
    lines = b"".join(change.to_line() for change in new)
    folder.mkdir(0o700, exist_ok=True)
    with open(folder / FILE, "a+b", opener=_private) as journal:
        journal.seek(max(0, journal.seek(0, os.SEEK_END) - len(lines)))
        if (tail := journal.read()) != lines:
            journal.write(lines if tail[-1:] in (b"", b"\n") else b"\n" + lines)
            journal.flush()
            os.fsync(journal.fileno())


def changes(folder: Path) -> Iterator[Change]:
    """Oldest first."""
    with suppress(FileNotFoundError), (folder / FILE).open("rb") as journal:
        yield from filter(None, map(Change.from_line, journal))


def purge(folder: Path, is_erased: Callable[[Change], bool]) -> None:
    """Only `forget` takes lines out. Torn ones go too, since they could hold any text."""
    (folder / _DRAFT).unlink(missing_ok=True)
    if (folder / FILE).exists():
        with (folder / FILE).open("rb") as journal:
            kept = [line for line in journal if _survives(line, is_erased)]
        put(folder, FILE, b"".join(kept))


def put(folder: Path, path: str, data: bytes) -> None:
    """Whole or not at all, and on the disk when it returns."""
    file = folder / path
    for parent in (folder, file.parent):
        parent.mkdir(0o700, exist_ok=True)
    with replacing(file, folder / _DRAFT) as stream:
        stream.write(data)


def _carry_out(folder: Path, edit: Edit) -> None:
    if edit.before == edit.after or text_of(folder / edit.path) != edit.before:
        return
    if edit.after is None:
        (folder / edit.path).unlink()
    else:
        put(folder, edit.path, edit.after.encode())


def _survives(line: bytes, is_erased: Callable[[Change], bool]) -> bool:
    if change := Change.from_line(line):
        return not is_erased(change)
    try:
        return bool(json.loads(line)["format"] > FORMAT)
    except (ValueError, TypeError, KeyError):
        return False


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
