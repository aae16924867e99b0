"""What agents' hosts run."""

import os
from contextlib import nullcontext
from typing import Annotated

import typer
from typer import Option

import recall
from recall.commands.common import Home, Remote, home_of


def mcp(
    context: typer.Context,
    wing: Annotated[
        list[str] | None, Option(help="Confine every tool to this wing; repeat for several.")
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Leave out all writing.")] = False,
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Who signs. Default: the host's own name.")
    ] = None,
    remote: Remote = None,
    home: Home = None,
) -> None:
    """Serve an agent, by MCP over stdio."""
    from recall.serve.background import following
    from recall.serve.mcp import create_server

    home = home_of(context, home)
    server = create_server(
        lambda: recall.Recall(home, wings=wing, remote=remote, author=agent),
        read_only,
        os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd(),
    )
    with nullcontext() if remote else following(home):
        server.run()


def hook() -> None:
    """What an agent's hooks run, with the event on stdin; `recall connect --hooks` sets it up."""
    from recall.serve.hooks import process

    process.main([])  # `cli.main` gets there first, without this app's cost and exit statuses
