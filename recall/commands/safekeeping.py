"""Forgetting, backups and exports."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import (
    Home,
    Json,
    Yes,
    confirm,
    counted,
    opened,
    print_json,
    say,
    utf8_stdout,
    warn,
)
from recall.commands.indexing import NoVectors
from recall.commands.reporting import abridged
from recall.errors import UsageError
from recall.reports import Forgetting, Transfer

_SHOWN = 10


def forget(
    context: typer.Context,
    target: Annotated[
        str | None, Argument(help="A hit's id, a file, a folder, or an added source's id.")
    ] = None,
    wing: Annotated[str | None, Option(help="A whole wing instead.")] = None,
    source: Annotated[
        bool, Option("--source", help="All of the hit's note or conversation.")
    ] = False,
    soft: Annotated[bool, Option("--soft", help="Only hide it.")] = False,
    lift: Annotated[
        bool, Option("--lift", help="Undo an earlier forget, as far as can be.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Remove a source, a drawer or a wing for good."""
    if lift and (soft or source):
        raise UsageError("--lift undoes all that was forgotten under a name; give it alone.")
    with opened(context, home, remote="") as memory:
        if lift:
            report = memory.lift(target, wing=wing)
        else:
            if not yes:
                plan = memory.forget(target, wing=wing, source=source, dry_run=True)
                warn(*abridged(list(dict.fromkeys(plan.sources)), _SHOWN))
                confirm(f"Hide {_extent(plan)}?" if soft else f"Erase {_extent(plan)} for good?")
            report = memory.forget(target, wing=wing, source=source, soft=soft)
    if as_json:
        print_json(report.to_json())
        return
    say(f"{'Brought back' if lift else 'Hid' if soft else 'Erased'} {_extent(report)}.")
    if report.remains and not soft:
        *places, last = report.remains
        say("\n  ".join(["Out of recall's reach:", *abridged(places, _SHOWN), last]))


def backup(context: typer.Context, file: str, as_json: Json = False, home: Home = None) -> None:
    """Copy all that cannot be made again into one file."""
    with opened(context, home, remote="") as memory:
        _print_transfer("Backed up", memory.backup(file), as_json)


def restore(
    context: typer.Context, file: str, yes: Yes = False, as_json: Json = False, home: Home = None
) -> None:
    """Put back what a backup has and the home lacks."""
    with opened(context, home, remote="") as memory:
        if not yes:
            held = _contents(memory.restore(file, dry_run=True))
            confirm(f"The backup has {held}. Add those that {memory.home} lacks?")
        _print_transfer("Restored", memory.restore(file), as_json)


def export(
    context: typer.Context,
    file: Annotated[str, Argument(help="A file, - for stdout, or with --markdown a folder.")] = "-",
    wing: Annotated[list[str] | None, Option(help="Only this wing; repeat for several.")] = None,
    markdown: Annotated[bool, Option("--markdown", help="To read, not to import.")] = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Write notes, conversations and memory as JSON Lines."""
    with opened(context, home, remote="") as memory:
        report = memory.export(utf8_stdout() if file == "-" else file, wing, markdown=markdown)
    if file == "-":
        warn(*report.notes)
    else:
        _print_transfer("Exported", report, as_json)


def import_(
    context: typer.Context,
    file: Annotated[str, Argument(help="An export, or - for stdin.")],
    no_vectors: NoVectors = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Add what an export has and the home lacks."""
    with opened(context, home, remote="") as memory:
        report = memory.import_(sys.stdin.buffer if file == "-" else file, vectors=not no_vectors)
    _print_transfer("Imported", report, as_json)


def _extent(report: Forgetting) -> str:
    return f"{counted(report.drawers, 'drawer')} of {counted(len(report.sources), 'source')}"


def _contents(report: Transfer) -> str:
    held = [counted(report.sources, "source"), counted(report.records, "record")]
    if report.roots:
        held.append(counted(report.roots, "root"))
    return ", ".join(held)


def _print_transfer(verb: str, report: Transfer, as_json: bool) -> None:
    if as_json:
        print_json(report.to_json())
    else:
        say(f"{verb} {_contents(report)}: {report.file}")
        warn(*report.notes)
