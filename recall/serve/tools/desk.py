"""What every tool starts from: the home, who is calling, and the project that they work in."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from mcp.server.mcpserver.exceptions import ToolError

from recall.errors import RecallError
from recall.records import USER, agent_name

if TYPE_CHECKING:
    from recall.api import Recall

CLIENT: ContextVar[str] = ContextVar("client", default="agent")  # as the host names itself
Names = str | list[str] | None


class Desk:
    def __init__(self, open_recall: Callable[[], "Recall"], folder: str | None) -> None:
        self.folder, self._open_recall = folder, open_recall
        self._memory: Recall | None = None
        self._project: str | None = None
        self._expiry = 0.0
        self._opening = threading.Lock()

    @contextmanager
    def opened(self) -> Iterator["Recall"]:
        try:
            with self._opening:
                self._memory = self._memory or self._open_recall()
            yield self._memory
        except (RecallError, OSError, UnicodeError) as error:
            raise ToolError(str(error)) from error  # the SDK hides any other error's message

    @contextmanager
    def signed(self, agent: str | None = None) -> Iterator["Recall"]:
        """For writing. An agent never signs as the person."""
        if self.is_private:
            raise ToolError("This folder is marked private, so nothing said in it is kept.")
        with self.opened() as memory:
            names = (agent, memory.author, CLIENT.get(), "agent")
            yield memory.acting_as(next(it for it in names if it and agent_name(it) != USER))

    def project(self, memory: "Recall", *, claim: bool = False) -> str | None:
        """Looked up at most once a second, since that takes a twentieth of a search."""
        if self.folder and (claim or time.monotonic() > self._expiry):
            self._project = memory.project(self.folder, claim=claim)
            self._expiry = time.monotonic() + 1
        return self._project

    @property
    def is_private(self) -> bool:
        """What is said in such a folder is neither kept nor traced."""
        from recall.ingest.privacy.markings import is_in_private_folder

        return bool(self.folder and is_in_private_folder(self.folder))
