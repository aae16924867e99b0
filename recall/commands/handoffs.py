"""`recall handoff`."""

from typing import Annotated

import typer
from typer import Option

from recall.commands.common import Home, Json, opened, text_or_stdin
from recall.commands.records import (
    Agent,
    Id,
    InWing,
    OfWing,
    Text,
    print_record,
    print_records,
    print_saved,
)

handoff = typer.Typer(help="Pass messages between a project's agents.", no_args_is_help=True)


@handoff.command()
def send(
    context: typer.Context,
    text: Text = None,
    to: Annotated[
        list[str] | None,
        Option(metavar="AGENT", help="Such as codex; repeatable. Default: all in the project."),
    ] = None,
    reply_to: Annotated[str | None, Option(metavar="ID", help="Go on with its thread.")] = None,
    wing: InWing = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Leave a message, which each agent gets with its next prompt."""
    with opened(context, home, author=agent) as memory:
        saved = memory.handoffs.send(
            text_or_stdin(text), to=to, reply_to=reply_to, wing=wing or memory.project(claim=True)
        )
    print_saved(saved, "Sent", as_json)


@handoff.command("list")
def list_(
    context: typer.Context,
    thread: Annotated[str | None, Option(metavar="ID", help="All of this one's thread.")] = None,
    all: Annotated[bool, Option("--all", help="Acknowledged ones too.")] = False,
    wing: OfWing = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the messages that await an acknowledgement."""
    with opened(context, home) as memory:
        found = memory.handoffs.list(agent, thread=thread, wing=wing, all=all)
        print_records(memory, found, "handoffs", as_json)


@handoff.command()
def ack(
    context: typer.Context, id: Id, agent: Agent = None, as_json: Json = False, home: Home = None
) -> None:
    """Acknowledge a message for one agent or, as yourself, for all."""
    with opened(context, home, author=agent) as memory:
        print_record(memory.handoffs.ack(id), as_json)
