"""Zip and Zstandard files, opened as streams and within a limit."""

import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from recall.errors import UnreadableError
from recall.ingest.readers.protocol import MAX_BYTES

MAX_EXPANSION = 200  # times the packed size, once past MAX_BYTES; chats pack 5 to 20 times


def is_zstd(head: bytes) -> bool:
    return head.startswith(b"\x28\xb5\x2f\xfd")


@contextmanager
def decompressed(path: Path) -> Iterator[BufferedIOBase]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    try:
        with zstd.ZstdFile(path) as stream:
            yield stream
    except (EOFError, zstd.ZstdError) as error:
        raise UnreadableError(f"a damaged or truncated Zstandard file ({error})") from error


def zstd_lines(path: Path) -> Iterator[bytes]:
    packed, expanded = path.stat().st_size, 0
    with decompressed(path) as stream:
        while line := stream.readline(MAX_BYTES):
            expanded += len(line)
            _check_expansion(packed, expanded)
            yield line


@contextmanager
def unzipped(path: Path) -> Iterator[ZipFile]:
    try:
        # Slack writes UTF-8 names without setting the flag that says so.
        with ZipFile(path, metadata_encoding="utf-8") as archive:
            yield archive
    except (BadZipFile, EOFError, OSError, zlib.error) as error:
        raise UnreadableError(f"a damaged or truncated zip archive ({error})") from error
    except (NotImplementedError, UnicodeDecodeError) as error:
        raise UnreadableError(f"a zip archive that must be unpacked first ({error})") from error


def streams(archive: ZipFile, names: Iterable[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Opens these members one after another."""
    members = [archive.getinfo(name) for name in names]
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableError("an encrypted zip archive: unpack it first")
    if any(member.compress_type > ZIP_DEFLATED for member in members):  # these inflate unbounded
        raise UnreadableError("a zip archive packed in an unusual way: unpack it first")
    # A member is never read past the size that it declares, so the declared sizes can be trusted.
    _check_expansion(
        sum(member.compress_size for member in members), sum(member.file_size for member in members)
    )
    for member in members:
        with archive.open(member) as stream:
            yield member.filename, stream


def _check_expansion(packed: int, expanded: int) -> None:
    if expanded > max(MAX_BYTES, MAX_EXPANSION * packed):
        raise UnreadableError(f"expands to more than {MAX_EXPANSION} times its size")
