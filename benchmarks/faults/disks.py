"""A disk that can be filled or made read-only: a small tmpfs, where we may mount one."""

import os
import resource
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

Setup = Callable[[], object]  # for a command's process
_NOBODY = 65534


class Disk(Protocol):
    def full(self, room: int) -> AbstractContextManager[Setup]:
        """With that many bytes left."""

    def read_only(self) -> AbstractContextManager[Setup]: ...


@contextmanager
def disk_at(folder: Path) -> Iterator[Disk]:
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", str(folder)]
    if subprocess.run(mount, capture_output=True).returncode:
        yield _Limited(folder)
        return
    try:
        yield _Mounted(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


class _Mounted:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def full(self, room: int) -> Iterator[Setup]:
        ballast, disk = self._folder / "ballast", os.statvfs(self._folder)
        ballast.write_bytes(bytes(max(0, disk.f_bavail * disk.f_frsize - room)))
        try:
            yield tuple
        finally:
            ballast.unlink()

    @contextmanager
    def read_only(self) -> Iterator[Setup]:
        subprocess.run(["mount", "-o", "remount,ro", self._folder], check=True)
        try:
            yield tuple
        finally:
            subprocess.run(["mount", "-o", "remount,rw", self._folder], check=True)


class _Limited:
    """A limit on the size of files stands in for a full disk, and permissions for a read-only."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @contextmanager
    def full(self, room: int) -> Iterator[Setup]:
        limit = room + 32_768  # a full disk lets SQLite keep its shared memory, which is this size
        yield lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    @contextmanager
    def read_only(self) -> Iterator[Setup]:
        modes = {path: path.stat().st_mode for path in self._folder.rglob("*")}
        for path in modes:
            path.chmod(0o555)
        try:
            yield tuple if os.geteuid() else partial(os.setuid, _NOBODY)  # root may write anyway
        finally:
            for path, mode in modes.items():
                path.chmod(mode)
