"""Sharing a home's wings through a replica."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, Yes, confirm, counted, opened, print_json, say, warn

if TYPE_CHECKING:
    from recall.upkeep.pushing import Push


def push(
    context: typer.Context,
    url: Annotated[str, Argument(help="Like postgresql://USER@HOST/DATABASE.")],
    wing: Annotated[list[str] | None, Option(help="A wing to send. Repeatable.")] = None,
    everything: Annotated[bool, Option("--all", help="Send every wing.")] = False,
    shard: Annotated[
        list[str] | None,
        Option(metavar="URL", help="Spread a new replica over these servers. Repeatable."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would be sent.")] = False,
    yes: Yes = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Bring a replica on PostgreSQL up to date with some wings."""
    with opened(context, home, remote="") as memory:
        if not (yes or dry_run):
            plan = memory.push(url, wing, all=everything, shards=shard, dry_run=True)
            if plan.sources or plan.removed:
                warn(*_described(plan), *plan.notes)
                confirm("Whoever may read those wings there can read this text. Go on?")
        report = memory.push(url, wing, all=everything, shards=shard, dry_run=dry_run)
    if as_json:
        print_json(report.to_json())
    else:
        say("\n".join(_described(report)))
        warn(*report.notes)


def _described(report: "Push") -> list[str]:
    sent, removed = ("Sent", "removed") if report.done else ("To send", "to remove")
    return [
        f"{sent} to {report.replica}: {counted(report.sources, 'source')};"
        f" {report.removed:,} {removed}, {report.unchanged:,} unchanged.",
        *(
            f"  {it.wing}: {counted(it.drawers, 'drawer')} of {counted(it.sources, 'source')}"
            for it in report.wings
            if it.sources
        ),
    ]
