"""Serving agents."""

import typer

import recall
from recall.commands.common import Home, home_of


def mcp(context: typer.Context, home: Home = None) -> None:
    """Serve search to an agent, by MCP over stdio."""
    from recall.serve.background import following
    from recall.serve.mcp import create_server

    with following(home_of(context, home)):
        create_server(lambda: recall.Recall(home_of(context, home))).run()
