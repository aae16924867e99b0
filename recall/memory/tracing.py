"""A record of what agents asked and were told, for their person to read."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from recall import config
from recall.errors import RecallError, UsageError
from recall.ingest.privacy.scrubbing import Scrubber
from recall.library import Library
from recall.store.trace import MOST_ENTRIES, Entry, TraceFile
from recall.types import Hit

_LONGEST_QUERY = 1000  # characters


class Trace:
    """Keeps queries, redacted, and their hits' ids. Recording never fails and hardly waits."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._file = TraceFile(library.home)
        self._lock = threading.Lock()

    def record(self, via: str, query: str, hits: Sequence[Hit], session: str | None = None) -> None:
        self.record_ids(via, query, [hit.id for hit in hits], session)

    def record_ids(self, via: str, query: str, ids: Sequence[str], session: str | None) -> None:
        with self._recording():
            if (settings := config.load(self._library.home)).trace:
                # Cut only after scrubbing: half a secret would not be recognised.
                kept = Scrubber(settings.privacy.allow)(query)[:_LONGEST_QUERY]
                kept = kept.encode("utf-8", "replace").decode()
                self._file.add(via, session, kept, ids)

    def opened(self, via: str, id: str) -> None:
        """A drawer that no recorded search returned gets an entry without a query."""
        with self._recording():
            if config.load(self._library.home).trace and not self._file.mark_opened(id):
                self._file.add(via, None, "", [id])
                self._file.mark_opened(id)

    def news(self, session: str, ids: Sequence[str]) -> list[str]:
        """Those that the session has not had, and now has. This is kept with the trace off too."""
        with self._lock:
            return self._file.tell(session, ids) if ids else []

    def start_afresh(self, session: str) -> None:
        with self._lock:
            self._file.untell(session)

    def recent(self, limit: int = 20) -> list[Entry]:
        """The latest first."""
        return self._entries(min(max(limit, 0), MOST_ENTRIES))

    def get(self, number: int) -> Entry:
        found = self._entries(1, number) if 0 < number < 2**63 else []
        if not found or found[0].number != number:
            raise UsageError(f"The trace has no entry {number}; `recall trace` lists them.")
        return found[0]

    def clear(self) -> None:
        with self._lock:
            self._file.erase()

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def _entries(self, limit: int, up_to: int | None = None) -> list[Entry]:
        if self._library.wings:  # a query belongs to no wing, and may tell of any
            return []
        with self._lock:
            return self._file.entries(limit, up_to)

    @contextmanager
    def _recording(self) -> Iterator[None]:
        with self._lock, suppress(RecallError, OSError, UnicodeError):
            yield
