"""Filling the index and looking after it."""

from itertools import groupby
from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, counted, opened, print_json, say, warn
from recall.reports import IngestReport, Remark, Status

NoVectors = Annotated[
    bool,
    Option("--no-vectors", help="Stop once keyword search works; `recall sync` does the rest."),
]
_PATHS_SHOWN = 5
_ROOMS_SHOWN = 20


def ingest(
    context: typer.Context,
    paths: Annotated[list[str], Argument(metavar="PATH...", help="Files and folders.")],
    wing: Annotated[
        str | None, Option(help="The wing to put them in. Default: the folder's name.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, but change nothing.")] = False,
    no_vectors: NoVectors = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Index files and folders, or bring the index up to date with them."""
    with opened(context, home) as memory:
        _print_report(
            memory.ingest(*paths, wing=wing, dry_run=dry_run, vectors=not no_vectors), as_json
        )


def sync(
    context: typer.Context, no_vectors: NoVectors = False, as_json: Json = False, home: Home = None
) -> None:
    """Bring the index up to date with everything ingested so far."""
    with opened(context, home) as memory:
        _print_report(memory.sync(vectors=not no_vectors), as_json)


def rebuild(
    context: typer.Context, no_vectors: NoVectors = False, as_json: Json = False, home: Home = None
) -> None:
    """Make the index again, reusing the vectors that still hold."""
    with opened(context, home) as memory:
        _print_report(memory.rebuild(vectors=not no_vectors), as_json)


def status(context: typer.Context, as_json: Json = False, home: Home = None) -> None:
    """Say what is indexed and what was skipped."""
    with opened(context, home) as memory:
        report = memory.status()
    if as_json:
        print_json(report.to_json())
    else:
        _print_status(report)


def verify(context: typer.Context, as_json: Json = False, home: Home = None) -> None:
    """Check the index against the text; exit 1 if it is not whole."""
    with opened(context, home) as memory:
        report = memory.verify()
    if as_json:
        print_json(report.to_json())
    else:
        whole = f"The index is whole: {counted(report.drawers, 'drawer')}."
        say(whole if report.ok else "\n".join(report.problems))
        warn(*report.notes)
    raise typer.Exit(0 if report.ok else 1)


def _print_report(report: IngestReport, as_json: bool) -> None:
    if as_json:
        print_json(report.to_json())
        return
    warn(
        *_remarks("Skipped", report.skipped),
        *_remarks("Warning for", report.warnings),
        *report.notes,
    )
    say(
        f"{'Would index' if report.dry_run else 'Indexed'} {counted(report.files, 'file')}"
        f" in {counted(report.drawers, 'drawer')}: {report.added:,} added,"
        f" {report.changed:,} changed, {report.removed:,} removed;"
        f" {counted(report.embedded, 'new vector')}."
    )


def _print_status(report: Status) -> None:
    say(f"Home     {report.home}")
    say(f"Model    {report.model or 'none yet (keyword search only)'}")
    say(
        f"Indexed  {counted(report.sources, 'source')} in {counted(report.drawers, 'drawer')},"
        f" {report.embedded:,} with vectors"
    )
    for wing in report.wings:
        say(
            f"\n{wing.name}  ({counted(wing.sources, 'source')}, {counted(wing.drawers, 'drawer')})"
        )
        rooms = sorted(wing.rooms, key=lambda room: -room.sources)
        lines = [f"{room.name}  ({room.sources:,}, {room.drawers:,})" for room in rooms]
        for number, line in enumerate(shown := _first(lines, _ROOMS_SHOWN), 1):
            say(f"{'└─' if number == len(shown) else '├─'} {line}")
    if report.roots:
        say("\nRoots:")
    for root in report.roots:
        say(f"  {root.path} -> {root.wing}{'' if root.reachable else '  (unreachable or empty)'}")
    for line in _remarks("Skipped", report.skipped) + _remarks("Warning for", report.warnings):
        say(line)
    warn(*report.notes)


def _remarks(verb: str, remarks: list[Remark]) -> list[str]:
    lines = []
    for reason, group in groupby(sorted(remarks, key=lambda it: it.reason), lambda it: it.reason):
        paths = [remark.path for remark in group]
        lines.append(f"{verb} {counted(len(paths), 'path')}, {reason}:")
        lines += (f"  {path}" for path in _first(paths, _PATHS_SHOWN))
    return lines


def _first(lines: list[str], count: int) -> list[str]:
    if len(lines) <= count + 1:
        return lines
    return [*lines[:count], f"and {len(lines) - count:,} more (--json lists all)"]
