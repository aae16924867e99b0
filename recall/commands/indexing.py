"""Filling the index and looking after it."""

import time
from contextlib import suppress
from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import (
    Home,
    Json,
    Remote,
    Yes,
    confirm,
    counted,
    opened,
    print_json,
    say,
    warn,
)
from recall.commands.reporting import changes, print_report, print_roots, print_status

DryRun = Annotated[bool, Option("--dry-run", help="Report, but change nothing.")]
Model = Annotated[
    str | None, Option(metavar="PROVIDER:NAME", help="The embedding model to use from now on.")
]
NoVectors = Annotated[
    bool,
    Option("--no-vectors", help="Stop once keyword search works; `recall sync` does the rest."),
]


def ingest(
    context: typer.Context,
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files and folders.")],
    wing: Annotated[
        str | None, Option(help="The wing to put them in. Default: the folder's name.")
    ] = None,
    model: Model = None,
    dry_run: DryRun = False,
    no_vectors: NoVectors = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Index files and folders, or update them."""
    with opened(context, home, remote="") as memory:
        print_report(
            memory.ingest(*paths, wing=wing, model=model, dry_run=dry_run, vectors=not no_vectors),
            as_json,
        )


def sync(
    context: typer.Context, no_vectors: NoVectors = False, as_json: Json = False, home: Home = None
) -> None:
    """Update everything ingested so far."""
    with opened(context, home, remote="") as memory:
        print_report(memory.sync(vectors=not no_vectors), as_json)


def rebuild(
    context: typer.Context,
    model: Model = None,
    no_vectors: NoVectors = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Make the index again, or change the model."""
    with opened(context, home, remote="") as memory:
        print_report(memory.rebuild(model=model, vectors=not no_vectors), as_json)


def status(
    context: typer.Context, remote: Remote = None, as_json: Json = False, home: Home = None
) -> None:
    """Say what is indexed and what was skipped."""
    with opened(context, home, remote) as memory:
        report = memory.status()
    if as_json:
        print_json(report.to_json())
    else:
        print_status(report)


def verify(context: typer.Context, as_json: Json = False, home: Home = None) -> None:
    """Check the index against the text; exit 1 if it is off."""
    with opened(context, home, remote="") as memory:
        report = memory.verify()
    if as_json:
        print_json(report.to_json())
    else:
        whole = f"The index is whole: {counted(report.drawers, 'drawer')}."
        say(whole if report.ok else "\n".join(report.problems))
        warn(*report.notes)
    raise typer.Exit(0 if report.ok else 1)


def init(
    context: typer.Context,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Find your vaults, conversations and code, and index them."""
    from recall.upkeep.discovery import discover

    found = discover()
    listing = [{"path": path, "what": what} for path, what in found.items()]
    warn(*(f"{what}: {path}" for path, what in found.items()))
    with opened(context, home, remote="") as memory:
        if dry_run or not (yes and found):
            report = memory.ingest(*found, dry_run=True)
        if found and not dry_run:
            if not yes:
                confirm(
                    f"Index {counted(report.files, 'file')} in {counted(report.drawers, 'drawer')}?"
                )
            report = memory.ingest(*found)
    if as_json:
        print_json({"found": listing, **report.to_json()})
    elif found:
        print_report(report, as_json)
        say("Next: recall init" if dry_run else 'Next: recall search "a question"')
    else:
        say("Found no vault, conversations or repository. Next: recall ingest FOLDER")


def sources(
    context: typer.Context,
    remove: Annotated[
        str | None, Option(metavar="PATH", help="Stop following this root. Its conversations stay.")
    ] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the roots that are followed, or remove one."""
    with opened(context, home, remote="") as memory:
        if remove is not None:
            memory.remove_root(remove)
        report = memory.status()
    if as_json:
        print_json({"roots": report.to_json()["roots"]})
    else:
        say("Roots:" if report.roots else "There are no roots; `recall ingest FOLDER` adds one.")
        print_roots(report.roots)


def watch(context: typer.Context, home: Home = None) -> None:
    """Keep the index up to date as files change, until Ctrl-C."""
    with opened(context, home, remote="") as memory, suppress(KeyboardInterrupt):
        warn(f"Watching {counted(len(memory.status().roots), 'root')}.")
        for report in memory.watch():
            if report.added or report.changed or report.removed:
                print(f"{time.strftime('%X')} {changes(report)}", flush=True)
            warn(*report.notes)
