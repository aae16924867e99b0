"""The archive's record of what was forgotten. It holds hashes, never text."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from recall.disk import replacing
from recall.store.archive import Archive

_SPARE = "forgotten.json"
_FIELDS = "target, subject, words, soft"


class Mark(NamedTuple):
    target: int  # what the user named, by which the mark is lifted
    subject: int
    words: int
    soft: bool  # hidden from the index, but left in the archive


def load(archive: Archive) -> list[Mark]:
    with archive.read():
        return [Mark(*row) for row in archive.run(f"SELECT {_FIELDS} FROM forgotten")]


def version(archive: Archive) -> int:
    with archive.read():
        return int(archive.get("forgotten"))


def add(archive: Archive, marks: Iterable[Mark]) -> None:
    """A mark that is hard stays hard."""
    with archive.write():
        archive.advance("forgotten")
        archive.run_each(
            f"INSERT INTO forgotten({_FIELDS}) VALUES (?, ?, ?, ?)"
            " ON CONFLICT DO UPDATE SET soft = soft AND excluded.soft",
            marks,
        )


def lift(archive: Archive, target: int) -> None:
    with archive.write():
        archive.advance("forgotten")
        archive.run("DELETE FROM forgotten WHERE target = ?", target)
        archive.run("INSERT OR IGNORE INTO lifted(target) VALUES (?)", target)


def lifted(archive: Archive) -> set[int]:
    """So that restoring an older backup does not undo the lifting."""
    with archive.read():
        return set(archive.column("SELECT target FROM lifted"))


def save_spare(archive: Archive) -> None:
    """So that restoring a backup in place of a lost archive does not bring anything back."""
    with archive.write(), replacing(archive.path.with_name(_SPARE)) as stream:
        stream.write(json.dumps([load(archive), sorted(lifted(archive))]).encode())


def load_spare(archive: Archive) -> bool:
    """False if there is one, but it cannot be read."""
    try:
        saved, targets = json.loads(archive.path.with_name(_SPARE).read_bytes())
        spare = [Mark(*fields) for fields in saved]
    except FileNotFoundError:
        return True
    except (ValueError, TypeError):
        return False
    for target in targets:
        lift(archive, target)
    add(archive, spare)
    return True
