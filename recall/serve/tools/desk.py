"""What every tool starts from: the home, who is calling, and the project that they work in."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from mcp.server.mcpserver.exceptions import ToolError

from recall.errors import RecallError
from recall.remembered import USER

if TYPE_CHECKING:
    from recall.api import Recall

CLIENT: ContextVar[str] = ContextVar("client", default="agent")  # as the host names itself
Names = str | list[str] | None


class Desk:
    def __init__(self, open_recall: Callable[[], "Recall"], folder: str | None) -> None:
        self.folder, self._open_recall = folder, open_recall
        self._memory: Recall | None = None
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
        with self.opened() as memory:
            names = (agent, memory.author, CLIENT.get(), "agent")
            yield memory.acting_as(next(it for it in names if it and it.strip().lower() != USER))

    def project(self, memory: "Recall") -> str | None:
        return memory.project(self.folder) if self.folder else None
