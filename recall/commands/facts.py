"""`recall fact`."""

from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, opened
from recall.commands.records import (
    Agent,
    Evidence,
    InWing,
    OfWing,
    Why,
    print_record,
    print_records,
    print_saved,
)

fact = typer.Typer(help="Record facts, with the days on which they hold.", no_args_is_help=True)

Until = Annotated[str | None, Option(metavar="DATE", help="The first day on which it is not so.")]


@fact.command()
def add(
    context: typer.Context,
    subject: str,
    predicate: str,
    object: str,
    since: Annotated[str | None, Option(metavar="DATE", help="The first day.")] = None,
    until: Until = None,
    evidence: Evidence = None,
    replaces: Annotated[
        str | None, Option(metavar="ID", help="A fact that ends as this one begins.")
    ] = None,
    wing: InWing = None,
    why: Why = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Record a fact, such as: Ana lives_in Porto."""
    with opened(context, home, author=agent) as memory:
        saved = memory.facts.add(
            subject,
            predicate,
            object,
            since=since,
            until=until,
            evidence=evidence,
            replaces=replaces,
            wing=wing or (None if replaces else memory.project(claim=True)),
            why=why,
        )
    print_saved(saved, "Recorded", as_json)


@fact.command()
def end(
    context: typer.Context,
    which: Annotated[list[str], Argument(metavar="ID | SUBJECT PREDICATE [OBJECT]")],
    until: Until = None,
    wing: OfWing = None,
    why: Why = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Say that a fact no longer holds, by default from today."""
    with opened(context, home, author=agent) as memory:
        print_record(memory.facts.end(*which, until=until, wing=wing, why=why), as_json)


@fact.command("list")
def list_(
    context: typer.Context,
    entity: Annotated[str | None, Argument(help="A subject or an object.")] = None,
    as_of: Annotated[str | None, Option(metavar="DATE", help="Default: today.")] = None,
    wing: OfWing = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the facts that hold."""
    with opened(context, home) as memory:
        print_records(memory, memory.facts.list(entity, as_of=as_of, wing=wing), "facts", as_json)


@fact.command()
def timeline(
    context: typer.Context,
    entity: str,
    wing: OfWing = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List all of an entity's facts, ended ones too, as they began."""
    with opened(context, home) as memory:
        print_records(memory, memory.facts.timeline(entity, wing=wing), "facts", as_json)
