"""Connecting to a SQLite file in WAL mode, also on a disk that is read-only or full.

Even a reader needs the log's two files, and cannot make them there. So they are kept between runs.
"""

import ctypes
import os
from pathlib import Path

import apsw

LOG_SUFFIXES = ("-wal", "-shm")


def connect(path: Path) -> apsw.Connection:
    if _is_frozen(path):
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        return apsw.Connection(f"{path.absolute().as_uri()}?immutable=1", flags)
    return apsw.Connection(str(path))


def keep_log_files(connection: apsw.Connection) -> None:
    """The last connection to close then empties the log instead of deleting it."""
    keep = ctypes.c_int(1)
    connection.file_control("main", apsw.SQLITE_FCNTL_PERSIST_WAL, ctypes.addressof(keep))


def identity(path: Path) -> tuple[int, bool] | None:
    """It changes when a connection to the path no longer sees what others write there."""
    try:
        return path.stat().st_ino, _is_frozen(path)
    except OSError:
        return None


def _is_frozen(path: Path) -> bool:
    """A read-only copy that was made without its log. Whoever writes to it will make one."""
    return not (os.path.exists(f"{path}-wal") or os.access(path.parent, os.W_OK))
