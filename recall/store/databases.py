"""Opening a home's two databases, which any number of processes may do at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recall import home
from recall.errors import BusyError, DamagedError
from recall.store.archive import Archive
from recall.store.database import delete_database
from recall.store.index import FORMAT, Index


class Databases:
    """Each is opened, and created if need be, when it is first used.

    Each follows its file, should that be deleted or replaced while this process lives.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.archive_path, self.index_path = folder / home.ARCHIVE, folder / home.INDEX
        self._archive: Archive | None = None
        self._index: Index | None = None
        self._archive_inode: int | None = None
        self._index_inode: int | None = None

    @property
    def exist(self) -> bool:
        return self.archive_path.exists() or self.index_path.exists()

    @property
    def archive(self) -> Archive:
        path = self.archive_path
        if self._archive is None or self._archive_inode != _inode(path):
            self.close()
            if not path.exists() and self.index_path.exists():
                Index(self.index_path).close()  # refuses another program's folder, untouched
            self._archive = self.open_archive()
            self._archive_inode = _inode(path)
        return self._archive

    def open_archive(self) -> Archive:
        home.create_private(self.archive_path)
        archive = Archive(self.archive_path)
        if not archive.version:
            archive.create()
        return archive

    @property
    def index(self) -> Index:
        if self._index is None or self._index_inode != _inode(self.index_path):
            self.close_index()
            archive = self.archive
            self._index = self._current_index() or self._new_index(archive)
            self._index_inode = _inode(self.index_path)
        return self._index

    def usable_index(self) -> Index:
        """The index, or an empty one in place of a file that cannot even be opened."""
        try:
            return self.index
        except DamagedError:
            self.archive.roots()  # raises if the damage is the archive's
            delete_database(self.index_path)
            return self.index

    @contextmanager
    def exclusively(self, job: str) -> Iterator[None]:
        """Keeps other processes from the same job. The lock ends with the process that holds it."""
        from filelock import FileLock, Timeout

        try:
            with FileLock(self.folder / f"{job}.lock", blocking=False, mode=0o600):
                yield
        except Timeout:
            raise BusyError(f"Another {job} is running in {self.folder}.") from None

    def close_index(self) -> None:
        if self._index:
            self._index.close()
        self._index = None

    def close(self) -> None:
        self.close_index()
        if self._archive:
            self._archive.close()
        self._archive = None

    def _current_index(self) -> Index | None:
        if not self.index_path.exists():
            return None
        index = Index(self.index_path)
        if index.version == FORMAT.version:
            return index
        index.close()
        return None

    def _new_index(self, archive: Archive) -> Index:
        with archive.write():  # as a lock, so that no process deletes the index another just made
            if index := self._current_index():
                return index
            delete_database(self.index_path)
            home.create_private(self.index_path)
            index = Index(self.index_path)
            index.start(complete=archive.is_empty())
            return index


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
