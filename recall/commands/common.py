"""What all commands share: two options, the home, and the way to stdout and stderr."""

import io
import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from recall.api import Recall

Home = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="Where recall keeps its data. Default: $RECALL_HOME, or your data folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def home_of(context: typer.Context, home: Path | None) -> Path | None:
    """`--home` may come before or after the command's name."""
    return home or context.obj


@contextmanager
def opened(context: typer.Context, home: Path | None) -> Iterator["Recall"]:
    from recall.api import Recall

    bars = ProgressBars()
    try:
        with Recall(home_of(context, home), progress=bars) as memory:
            yield memory
    finally:
        bars.close()


class ProgressBars:
    """One bar at a time on stderr, if that is a terminal."""

    def __init__(self) -> None:
        self._bar: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None:
            if done == total or not sys.stderr.isatty():
                return
            from tqdm import tqdm

            self._bar = tqdm(desc=stage, total=total, unit="", leave=False, delay=0.2)
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def inert(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(inert(text))


def warn(*lines: str) -> None:
    for line in lines:
        print(inert(line), file=sys.stderr)


def print_json(data: Mapping[str, Any]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as JSON must be, whatever the console's is
    print(json.dumps(data, ensure_ascii=False))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
