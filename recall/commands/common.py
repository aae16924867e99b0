"""What all commands share: two options, the home, and the way to stdout and stderr."""

import io
import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from recall.errors import RecallError, UsageError

if TYPE_CHECKING:
    from recall.api import Recall

Home = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Where data is kept, if not $RECALL_HOME.",
    ),
]
Remote = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Read this PostgreSQL replica in place of the index."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def home_of(context: typer.Context, home: Path | None) -> Path | None:
    """`--home` may come before or after the command's name."""
    return home or context.obj


@contextmanager
def opened(
    context: typer.Context,
    home: Path | None,
    remote: str | None = None,
    wings: list[str] | None = None,
    author: str | None = None,
) -> Iterator["Recall"]:
    from recall.api import Recall

    folder = home_of(context, home)
    with (
        closing(ProgressBars()) as bars,
        Recall(folder, remote=remote, wings=wings, author=author, progress=bars) as memory,
    ):
        yield memory


class ProgressBars:
    """A bar on stderr, if that is a terminal, for each stage that takes a while."""

    def __init__(self) -> None:
        self._bars: dict[str, Any] = {}

    def __call__(self, stage: str, done: int, total: int) -> None:
        if stage not in self._bars:
            if done == total or not sys.stderr.isatty():
                return
            from tqdm import tqdm

            self._bars[stage] = tqdm(desc=stage, total=total, unit="", leave=False, delay=0.2)
        self._bars[stage].update(done - self._bars[stage].n)
        if done == total:
            self._bars.pop(stage).close()

    def close(self) -> None:
        while self._bars:
            self._bars.popitem()[1].close()


def inert(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(inert(text))


def warn(*lines: str) -> None:
    for line in lines:
        print(inert(line), file=sys.stderr)


def text_or_stdin(words: list[str] | None) -> str:
    """With no words, or a lone `-`, the text comes from stdin."""
    if words and words != ["-"]:
        return " ".join(words)
    if not words and sys.stdin.isatty():
        raise UsageError("Give the text, or pipe it in.")
    from recall.disk import decoded

    return decoded(sys.stdin.buffer.read())


def confirm(question: str) -> None:
    """Asks on stderr, so that stdout holds results only. Anything but yes ends the command."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise RecallError("Nothing was changed. In a script, --yes answers for you.")


def utf8_stdout() -> TextIO:
    """As JSON must be, whatever the console's encoding is."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return sys.stdout


def print_json(data: Mapping[str, Any]) -> None:
    print(json.dumps(data, ensure_ascii=False), file=utf8_stdout())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
