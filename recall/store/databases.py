"""Opening a home's two databases, which any number of processes may do at once."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from recall import home
from recall.errors import BusyError, DamagedError, UnwritableError
from recall.store import erasure
from recall.store.archive import Archive
from recall.store.database import WAIT_SECONDS, delete_database
from recall.store.index import FORMAT, Index

_SMALLEST_FILE = 512  # SQLite takes less for a new database, and deletes its log


class Databases:
    """Each is opened, and created if need be, when it is first used.

    Each follows its file, should that be deleted or replaced while this process lives.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.archive_path, self.index_path = folder / home.ARCHIVE, folder / home.INDEX
        self._archive: Archive | None = None
        self._index: Index | None = None

    @property
    def exist(self) -> bool:
        return self.archive_path.exists() or self.index_path.exists()

    @property
    def archive(self) -> Archive:
        if self._archive is None or self._archive.is_outdated():
            self.close()
            # In this order, since an index is only ever made after its archive.
            if self.index_path.exists() and not self.archive_path.exists():
                Index(self.index_path).close()  # refuses another program's folder, untouched
                raise self._lost("missing")
            self._archive = self.open_archive()
        return self._archive

    def open_archive(self) -> Archive:
        """Creates it if there is none, even beside an index."""
        path = self.archive_path
        if not path.exists():
            with self.exclusively("setup", wait=WAIT_SECONDS):
                if not path.exists():
                    with _drafting(path) as draft, closing(Archive(draft)) as new:
                        new.create()
                        erasure.empty_log(new)
        if _has_content(path):
            if (archive := Archive(path)).version:
                return archive
            archive.close()
        raise self._lost("empty")

    @property
    def index(self) -> Index:
        if self._index is None or self._index.is_outdated():
            self.close_index()
            archive = self.archive
            self._index = self._current_index() or self._new_index(archive)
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
    def exclusively(self, job: str, *, wait: float = 0) -> Iterator[None]:
        """Keeps other processes from the same job. The lock ends with the process that holds it."""
        from filelock import FileLock, Timeout

        path = self.folder / f"{job}.lock"
        home.create_private(path)
        try:
            held = FileLock(path, timeout=wait, mode=0o600).acquire(poll_interval=0.01)
        except Timeout:
            raise BusyError(f"Another {job} is running in {self.folder}.") from None
        except OSError as error:
            raise UnwritableError(
                f"Cannot write to the home {self.folder} ({error.strerror}); choose another --home."
            ) from error
        with held:
            yield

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
        if not _has_content(self.index_path):
            return None
        index = Index(self.index_path)
        if index.version == FORMAT.version:
            return index
        index.close()
        return None

    def _new_index(self, archive: Archive) -> Index:
        with self.exclusively("setup", wait=WAIT_SECONDS):
            if index := self._current_index():
                return index
            with _drafting(self.index_path) as draft, closing(Index(draft)) as new:
                new.start(complete=archive.is_empty())
                erasure.empty_log(new)
            return Index(self.index_path)

    def _lost(self, how: str) -> DamagedError:
        return DamagedError(
            f"{self.archive_path} is {how}; `recall restore` puts a backup in its place."
            " Without one, move the home away to start anew."
        )


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    """A database appears whole, so that an empty file is always damage and never a beginning."""
    draft = path.with_name(f"new-{path.name}")
    delete_database(draft)
    home.create_private(draft)
    try:
        yield draft
        delete_database(path)
        draft.replace(path)
    finally:
        delete_database(draft)


def _has_content(path: Path) -> bool:
    try:
        return path.stat().st_size >= _SMALLEST_FILE
    except FileNotFoundError:
        return False
