"""Running commands in forks of this process, which spares each its start-up."""

import os
import select
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from recall import cli

_TRACEBACK = 70  # the exit status of a command that raised


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str
    seconds: float

    @property
    def killed(self) -> bool:
        return self.status == -signal.SIGKILL

    def refused(self, *remedies: str) -> bool:
        """Whether it failed as it should: with one line, which names one of the remedies."""
        is_line = self.status == 1 and self.err.count("\n") == 1
        return is_line and any(remedy in self.err for remedy in remedies)

    def __str__(self) -> str:
        return f"exit {self.status}: {(self.err or self.out).strip()[-1500:]}"


class Process:
    """Runs the commands one after another, until one fails. No database may be open here."""

    def __init__(self, *commands: Sequence[str], setup: Callable[[], object] = tuple) -> None:
        self._streams = [tempfile.TemporaryFile("w+"), tempfile.TemporaryFile("w+")]  # noqa: SIM115
        self._ended, alive = os.pipe()
        sys.stdout.flush()
        self._start, self._pid = time.perf_counter(), os.fork()
        if not self._pid:
            os._exit(self._run(commands, setup))
        os.close(alive)

    def finish(self, *, kill_after: float | None = None) -> Outcome:
        if not select.select([self._ended], [], [], kill_after)[0]:
            os.kill(self._pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        seconds, texts = time.perf_counter() - self._start, []
        os.close(self._ended)
        for stream in self._streams:
            with stream:
                stream.seek(0)
                texts.append(stream.read())
        return Outcome(status, texts[0], texts[1], seconds)

    def _run(self, commands: Sequence[Sequence[str]], setup: Callable[[], object]) -> int:
        sys.stdout, sys.stderr = self._streams
        try:
            setup()
            return next(filter(None, (cli.run(list(it)) for it in commands)), 0)
        except BaseException:
            traceback.print_exc()
            return _TRACEBACK
        finally:
            for stream in self._streams:
                stream.flush()
