"""Reading a text, and replacing a file whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import webencodings


def decoded(data: bytes) -> str:
    """As UTF-8, or as its byte-order mark says, with one kind of line end."""
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(file: Path, draft: Path | None = None) -> Iterator[BinaryIO]:
    """The file becomes what is written, whole or not at all, durably, and for its owner only.

    Under a lock, name the `draft`: then a crash leaves no stray file that the next write misses.
    """
    if draft is None:
        handle, name = tempfile.mkstemp(dir=file.parent, prefix=".recall-")
        os.close(handle)
        draft = Path(name)
    try:
        draft.touch(0o600)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(PermissionError):  # Windows cannot open a folder
        handle = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
