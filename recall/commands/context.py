"""Packing context for a task, picking up work, and following a passage's ties."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, Remote, counted, opened, print_json, say, warn
from recall.text.display import local_time, shortened
from recall.types import BUDGET, TOP_K, Hit

if TYPE_CHECKING:
    from recall.context.related import Related
    from recall.context.resuming import Resumption

Budget = Annotated[int, Option(metavar="TOKENS", help="The most that an agent's text may cost.")]
Since = Annotated[str | None, Option(metavar="DATE", help="From this day, month or year.")]

_GIST = 100  # characters


def context(
    context: typer.Context,
    task: Annotated[list[str], Argument(help="What you are about to do, or want to know.")],
    budget: Budget = BUDGET,
    wing: Annotated[list[str] | None, Option(help="Only this wing; repeat for several.")] = None,
    room: Annotated[list[str] | None, Option(help="Only this room; repeat for several.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only with this tag.")] = None,
    kind: Annotated[list[str] | None, Option(help="note, code, conversation or memory.")] = None,
    path: Annotated[list[str] | None, Option(metavar="GLOB", help="Such as 'src/*.py'.")] = None,
    since: Since = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Up to the end of this one.")] = None,
    remote: Remote = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Pack the most useful passages for a task, with citations, to give to an agent."""
    with opened(context, home, remote) as memory:
        pack = memory.context(
            " ".join(task),
            budget,
            prefer=memory.project(),
            wing=wing,
            room=room,
            tag=tag,
            kind=kind,
            path=path,
            since=since,
            until=until,
        )
    if as_json:
        print_json(pack.to_json())
    else:
        say(pack.text)
        warn(*pack.notes)


def resume(
    context: typer.Context,
    name: Annotated[
        str | None, Argument(help="A project, or part of its name. Default: this folder's.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="A timeline from then on; 'last week' works too.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="List the projects; with --since or --agent, cover them all.")
    ] = False,
    agent: Annotated[
        str | None, Option(help="The end of this agent's latest conversation, as it is now.")
    ] = None,
    budget: Budget = BUDGET,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Say where work on a project stopped, across agents."""
    with opened(context, home) as memory:
        found = memory.resume(name, since=since, all=every, agent=agent, budget=budget)
    if as_json:
        print_json(found.to_json())
    else:
        _print_resumption(found)
        warn(*found.notes)


def related(
    context: typer.Context,
    drawer_id: Annotated[str, Argument(metavar="ID", help="From a search.")],
    top_k: Annotated[int, Option(min=1, metavar="N", help="How many similar passages.")] = TOP_K,
    remote: Remote = None,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Find a hit's similar passages, links, backlinks and tunnels to other wings."""
    with opened(context, home, remote) as memory:
        found = memory.related(drawer_id, top_k)
    if as_json:
        print_json(found.to_json())
    else:
        _print_related(found)
        warn(*found.notes)


def _print_resumption(found: "Resumption") -> None:
    from recall.context import briefs

    _section("Projects", [f"{it.name}: {it.summary}" for it in found.projects])
    _section("Lessons", [it.wording for it in found.lessons])
    for thread in found.threads:
        joined = thread.conversations > 1 and counted(thread.conversations, "conversation")
        about = [local_time(thread.ended), thread.wing, thread.agent, thread.title, joined]
        turns = [f"{turn.speaker}: {turn.text}" for turn in found.ending]
        _section(
            "  ".join([*(it for it in about if isinstance(it, str) and it), f"[{thread.id}]"]),
            turns or [*briefs.lines(thread, briefs.FULL)],
        )


def _print_related(found: "Related") -> None:
    say(f"{_named(found.hit)}\n")
    _section("Similar", [f"{_named(it)}\n  {_gist(it.text)}" for it in found.similar])
    _section(
        "Links",
        [
            f"{link.target}{f', line {link.line}' if link.line else ''}: "
            + (f"{link.title}  [{link.id}]" if link.id else link.state)
            for link in found.links
        ],
    )
    _section(
        "Backlinks",
        [f"{it.title}  {_place(it.source, it.line)}  [{it.id}]" for it in found.backlinks],
    )
    _section(
        "Tunnels",
        [
            f"{it.wing}/{it.room}, {counted(it.sources, 'source')}, such as\n  {_named(it.nearest)}"
            for it in found.tunnels
        ],
    )


def _section(heading: str, entries: list[str]) -> None:
    if entries:
        say("\n".join([heading, *entries]).replace("\n", "\n  ") + "\n")


def _named(hit: Hit) -> str:
    return f"{hit.title}  {_place(hit.source, hit.line_start)}  [{hit.id}]".strip()


def _place(source: str, line: int | None) -> str:
    return f"{source}:{line}" if line else source


def _gist(text: str) -> str:
    from recall.text import markup

    return shortened(markup.prose(text) or text, _GIST)
