"""Drawers that a draft cites, and that are gone or have been replaced."""

import re
from collections.abc import Iterator
from functools import cache

from recall.library import Library
from recall.memory.checking.findings import Citation, Finding
from recall.memory.lessons import Lessons
from recall.types import DRAWER_ID

_ID = re.compile(rf"(?<![\w/#.-])(?!\d+\b){DRAWER_ID}(?![\w/-]|\.\w)")
# Other things have ids of 16 digits too, so a missing one counts only if it stands as a citation.
_CITING = re.compile(
    r"(?:[\[(]\^?|\b(?:drawers?|recall(?: show)?|see|sources?|per|cf|cite[sd]?|according to|note"
    rf"|memory|fact|lesson|(?:noted|said|recorded|decided|stated) in)\b(?: id)?)"
    rf"(?:[\s:.=`\"',;]|and|{DRAWER_ID})*$",
    re.IGNORECASE,
)
_OTHER_HEX = re.compile(
    r"\b(?:commit|hash|sha\w*|rev(?:ision)?|digest|checksum|trace|span|key|token|address|serial"
    r"|build|image|container|request|nonce|fingerprint)s?\b(?:\W+\w+){0,3}?\W*$",
    re.IGNORECASE,
)
_REACH = 120  # characters before an id


def broken(library: Library, lines: list[str]) -> Iterator[Finding]:
    find = cache(library.drawer)
    for number, line in enumerate(lines, 1):
        for match in _ID.finditer(line):
            id, before = match[0], line[max(0, match.start() - _REACH) : match.start()]
            if (hit := find(id)) and hit.kind == "history" and not _is_candidate(library, id):
                message = f"{id} has been replaced or retired; search for what holds now."
                yield Finding("replaced", number, id, message, Citation(id, hit.text))
            elif not hit and _is_cited(before):
                message = f"There is no drawer {id}. Its text may have changed; search again."
                yield Finding("gone", number, id, message, Citation(id, ""))


def _is_candidate(library: Library, id: str) -> bool:
    """A search hides those as it hides history, but they are not over."""
    return any(it.id == id for it in Lessons(library).list("candidate"))


def _is_cited(before: str) -> bool:
    cue = _CITING.search(before)
    return bool(
        cue and (cue[0].lower().startswith(("drawer", "recall")) or not _OTHER_HEX.search(before))
    )
