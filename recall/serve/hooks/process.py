"""`recall hook`: the process that a host starts. It exits with 0 and in time, whatever happens."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from recall import home as homes
from recall.errors import RecallError, UsageError
from recall.serve.hooks import saving
from recall.serve.hooks.events import Event, Options, read_event

DEADLINE_SECONDS = 5
_REPORTING_SECONDS = 3
_SAVING_SECONDS = 600

HELP = """\
Usage: recall hook [--home DIR] [--agent NAME] [--wing W]... [--read-only]

  What an agent's hooks run, with the event as JSON on stdin.
  `recall connect HOST --hooks` sets them up."""


def main(arguments: list[str]) -> None:
    if "--help" in arguments or os.isatty(0):
        print(HELP)
        return
    try:
        _run(_Run(Options.parse(arguments)))
    finally:
        os._exit(0)  # without waiting for any thread


def _run(run: "_Run") -> None:
    answer, seconds = _claim_stdout(), _SAVING_SECONDS if run.options.save else DEADLINE_SECONDS
    if not _is_done_in(seconds, run.work):
        run.failure = f"it was not done in {seconds} seconds; `recall doctor` may tell why."
    with suppress(OSError), open(answer, "w", encoding="ascii") as stream:
        stream.write(run.answer())
    _is_done_in(_REPORTING_SECONDS, run.report)


def _is_done_in(seconds: int, work: Callable[[], None]) -> bool:
    """In a thread, so that neither an open stdin nor a locked database can outlast the time."""
    (worker := threading.Thread(target=work, daemon=True)).start()
    worker.join(seconds)
    return not worker.is_alive()


@dataclass
class _Run:
    """Whatever was said before a failure still goes out: a handoff is delivered only once."""

    options: Options
    event: Event | None = None
    said: list[str] = field(default_factory=list)
    failure: str | None = None

    def work(self) -> None:
        try:
            for text in self._texts():
                self.said.append(text)
        except (RecallError, OSError) as error:
            self.failure = str(error)
        except Exception as error:  # its message could quote the prompt
            self.failure = f"{type(error).__name__}; `recall doctor` may tell why."

    def answer(self) -> str:
        if not (self.event and self.said):
            return ""
        # The transcripts' readers drop such an element, wherever a host puts it.
        context = "\n".join(["<recall-hook>", *self.said, "</recall-hook>"])
        output = {"hookEventName": self.event.name, "additionalContext": context}
        return json.dumps({"hookSpecificOutput": output}) + "\n"

    def report(self) -> None:
        if not self.failure:
            return
        from recall.store.trace import TraceFile

        name = "saving" if self.options.save else self.event.name if self.event else ""
        hook = " ".join(filter(None, (self.options.agent, name, "hook")))
        reason = " ".join(self.failure.encode("utf-8", "replace").decode().split())
        try:
            with closing(TraceFile(homes.locate(self.options.home))) as file:
                file.fail(hook, reason)
        except (RecallError, OSError):
            print(f"recall hook: {reason}", file=sys.stderr, flush=True)

    def _texts(self) -> Iterator[str]:
        options = self.options
        if options.wrong:
            raise UsageError(f"{options.wrong[0]} is no option, or lacks its value; connect again.")
        if options.save:
            saving.save(options.home, Path(options.save))
            return
        self.event = event = read_event(0)
        if event.moment in ("end", "compaction") and event.transcript and not options.read_only:
            saving.start(options, event.transcript)
        if event.moment in ("start", "prompt", "compaction"):
            from recall.api import Recall
            from recall.serve.hooks.answers import Answers

            with Recall(options.home, wings=options.wings or None, author=options.agent) as memory:
                yield from Answers(memory, event, options).texts()


def _claim_stdout() -> int:
    """Keeps the answer's stream from any library that prints."""
    answer = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return answer
