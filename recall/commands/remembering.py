"""Notes, feedback and the journal."""

from typing import Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, opened, print_json, say, text_or_stdin, warn
from recall.commands.records import Agent, InWing, Text, Why, print_saved
from recall.errors import UsageError
from recall.text.display import local_time


def remember(
    context: typer.Context,
    text: Text = None,
    wing: InWing = None,
    room: Annotated[str | None, Option(help="A topic within the wing.")] = None,
    tag: Annotated[list[str] | None, Option(help="Repeatable.")] = None,
    importance: Annotated[int | None, Option(metavar="1..5", help="Default: 3.")] = None,
    kind: Annotated[str | None, Option(help="Such as decision, preference or diary.")] = None,
    replaces: Annotated[
        str | None, Option(metavar="ID", help="A note that this makes history.")
    ] = None,
    why: Why = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Keep a note."""
    with opened(context, home, author=agent) as memory:
        saved = memory.remember(
            text_or_stdin(text),
            wing=wing or (None if replaces else memory.project(claim=True)),
            room=room,
            tags=tag,
            importance=importance,
            kind=kind,
            replaces=replaces,
            why=why,
        )
    print_saved(saved, "Remembered", as_json)


def log(
    context: typer.Context,
    record: Annotated[str | None, Argument(metavar="ID", help="Only this record.")] = None,
    limit: Annotated[int, Option(min=1, metavar="N", help="How many of the latest.")] = 20,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """List the changes to memory: who, what, when and why."""
    with opened(context, home) as memory:
        changes = memory.log(record, limit)
    if as_json:
        print_json({"changes": [change.to_json() for change in changes]})
        return
    for it in changes:
        when = local_time(it.time)
        say(f"{it.id}  {when}  {it.author}  {it.action}  {it.edits[0].record}")
        say(f"  {it.summary}{f'  (why: {it.why})' if it.why else ''}")
    if not changes:
        warn("No changes.")


def undo(
    context: typer.Context,
    change: Annotated[
        str | None,
        Argument(metavar="ID", help="A change's or a record's. Default: your latest change."),
    ] = None,
    why: Why = None,
    agent: Agent = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Revert one change to memory."""
    with opened(context, home, author=agent) as memory:
        undone = memory.undo(change, why=why)
    if as_json:
        print_json(undone.to_json())
    else:
        say(f"Undid {undone.id}, {undone.action}: {undone.summary}")


def feedback(
    context: typer.Context,
    id: Annotated[str, Argument(metavar="ID", help="A hit's. With --missed, a file will do.")],
    right: Annotated[bool, Option("--right", help="It answers the query (the default).")] = False,
    wrong: Annotated[bool, Option("--wrong", help="It should not have been found.")] = False,
    missed: Annotated[bool, Option("--missed", help="It should have been found.")] = False,
    query: Annotated[
        str | None, Option(help="Default: the latest traced search that gave this hit.")
    ] = None,
    trace: Annotated[int | None, Option(metavar="N", help="A search in `recall trace`.")] = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Judge a hit, and so add a case to `recall bench cases`."""
    if right + wrong + missed > 1:
        raise UsageError("Give one of --right, --wrong and --missed.")
    with opened(context, home) as memory:
        saved = memory.feedback(
            id, "wrong" if wrong else "missed" if missed else "right", query=query, trace=trace
        )
    if as_json:
        print_json(saved.to_json())
    else:
        say(f"Noted for {saved.record.text!r}; `recall bench cases` runs it as {saved.id}.")
