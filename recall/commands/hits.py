"""Hits as a person reads them: styled in a terminal, plain in a pipe."""

import os
import shutil
import sys
from pathlib import Path

import typer

from recall.commands.common import inert
from recall.search import excerpt
from recall.search.query import Query
from recall.text.context import trail
from recall.types import Hit, Passage, Results

LINES = 3
_GUTTER = 9
_PIPED_WIDTH = 400


def print_results(results: Results) -> None:
    query = Query.parse(results.query)
    width = max(40, shutil.get_terminal_size().columns - _GUTTER - 2) if _styled() else _PIPED_WIDTH
    for rank, hit in enumerate(results, 1):
        print(f"{rank}. {_place(hit)}")
        print(f"   {_caption(hit)}")
        best = excerpt.best_lines(hit.text, query, LINES)
        for offset, line in best:
            # A paragraph on one long line gets the room of the lines that there are not.
            shown = excerpt.excerpt(
                " ".join(inert(line).split()), query, width * LINES // len(best)
            )
            number = hit.line_start + offset if hit.line_start else ""
            print(_dim(f"{number:>{_GUTTER - 2}}  ") + _highlighted(shown, query))
        if hit.explain is not None:
            parts = "  ".join(f"{name} {value:.3g}" for name, value in hit.explain.items())
            print(_dim(f"   score {hit.score:.3f}: {parts}"))
        print()


def print_passage(passage: Passage) -> None:
    print(_place(passage.hit))
    print(_caption(passage.hit))
    for drawer in passage.drawers:
        text = inert(f"{drawer.speaker}: {drawer.text}" if drawer.speaker else drawer.text)
        print(f"\n{_style(text, bold=True) if drawer == passage.hit else text}")


def _place(hit: Hit) -> str:
    is_file = os.path.isabs(hit.source)
    place = inert(hit.source)
    if hit.line_start:
        place += f":{hit.line_start}"
    if _styled() and is_file:
        place = f"\x1b]8;;{Path(hit.source).as_uri()}\x1b\\{place}\x1b]8;;\x1b\\"
    details = [
        hit.page and f"page {hit.page}",
        hit.turn is not None and f"turn {hit.turn}",
        hit.kind == "history" and "not current: replaced, ended or not active",
        hit.gone and "gone from disk",
    ]
    return ", ".join([_style(place, fg="cyan"), *(it for it in details if isinstance(it, str))])


def _caption(hit: Hit) -> str:
    details = [hit.speaker, hit.date and hit.date[:10], f"{hit.wing}/{hit.room}", hit.id]
    heading = _style(inert(trail(hit.title, hit.heading)), bold=True)
    return f"{heading}  {_dim(inert('[' + ', '.join(filter(None, details)) + ']'))}".strip()


def _highlighted(line: str, query: Query) -> str:
    for start, end in reversed(excerpt.matches(line, query) if _styled() else []):
        line = line[:start] + _style(line[start:end], fg="yellow", bold=True) + line[end:]
    return line


def _dim(text: str) -> str:
    return _style(text, dim=True)


def _style(
    text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None
) -> str:
    return typer.style(text, fg=fg, bold=bold, dim=dim) if text and _styled() else text


def _styled() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
