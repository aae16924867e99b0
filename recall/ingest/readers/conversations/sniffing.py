"""A look at a file's first JSON records, cheap enough to take at every file."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import webencodings

from recall.ingest.readers.conversations import packing
from recall.ingest.readers.conversations.values import Record
from recall.ingest.readers.protocol import HEAD_BYTES, File

# These may quote a transcript, or be JSON or zip themselves, but never are one.
_OTHER_READERS = frozenset((".md", ".markdown", ".txt", ".text", ".ipynb", ".canvas", ".docx"))
_RECORDS = 8  # to look past a damaged one, or some of a type that is newer than we are
_JSON = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[{\[]")
_KEY = re.compile(r'\s*[{,]\s*"([^"\\]*)"\s*:\s*')
_ITEM = re.compile(r"\s*[\[,]\s*")
_decode = json.JSONDecoder().raw_decode


def first_lines(file: File) -> list[Record]:
    """The fields of a JSON object, or of each of the first lines of a log."""
    text = _opening(file)
    if not text.startswith("{"):
        return []
    later = text.split("\n", _RECORDS)[1:_RECORDS]
    return [_fields(text), *(_fields(line) for line in later if line.startswith("{"))]


def first_items(file: File) -> list[Record]:
    """The fields of each of the first items of a JSON array."""
    text, at = _opening(file), 0
    items: list[Record] = []
    with suppress(RecursionError, ValueError):
        while len(items) < _RECORDS and (item := _ITEM.match(text, at)):
            items.append(_fields(text, item.end()))
            _, at = _decode(text, item.end())
    return items


def members(file: File) -> list[str]:
    """The names in a zip archive."""
    if not file.head.startswith(b"PK\3\4") or file.suffix in _OTHER_READERS:
        return []
    with packing.unzipped(file.path) as archive:
        return archive.namelist()


def _opening(file: File) -> str:
    may_be_json = _JSON.match(file.head) or packing.is_zstd(file.head)
    return _text(file.path, file.head) if may_be_json and file.suffix not in _OTHER_READERS else ""


@lru_cache(maxsize=1)  # each reader in turn asks about the same file
def _text(path: Path, head: bytes) -> str:
    if packing.is_zstd(head):
        with packing.decompressed(path) as stream:
            head = stream.read1(HEAD_BYTES)
    text: str = webencodings.decode(head, "utf-8")[0]
    return text.lstrip()


def _fields(text: str, at: int = 0) -> Record:
    """The object at `at`, as far as the text goes. A value that is cut short reads as None."""
    fields: Record = {}
    with suppress(RecursionError, ValueError):
        while key := _KEY.match(text, at):
            fields[key[1]] = None
            fields[key[1]], at = _decode(text, key.end())
    return fields
