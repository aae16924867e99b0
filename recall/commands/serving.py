"""Serving a home over HTTP."""

import os
import secrets
from contextlib import nullcontext, suppress
from typing import Annotated

import typer
from typer import Option

from recall.commands.common import Home, Remote, opened, warn
from recall.errors import UsageError

PORT = 7322  # RECA on a phone's keys


def serve(
    context: typer.Context,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = PORT,
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    wing: Annotated[
        list[str] | None, Option(metavar="NAME", help="Serve only this wing; repeat for several.")
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Let no client write.")] = False,
    remote: Remote = None,
    home: Home = None,
) -> None:
    """Serve a web page, REST and MCP. $RECALL_TOKEN sets the token."""
    from recall.serve.background import following
    from recall.serve.web import server
    from recall.serve.web.app import create_app
    from recall.serve.web.guard import is_loopback

    token = _token()
    with server.listen(host, port) as listener, opened(context, home, remote, wing) as memory:
        found = {it.name.casefold() for it in memory.status().wings}
        warn(*(f"There is no wing {it!r} yet." for it in wing or () if it.casefold() not in found))
        if not is_loopback(host):
            warn("Other machines can connect, and plain HTTP hides neither the token nor any text.")
        http = server.create_http_server(create_app(memory, read_only=read_only), host, token)
        with (
            suppress(KeyboardInterrupt),
            nullcontext() if memory.remote else following(memory.home),
        ):
            print(server.url_of(listener, token), flush=True)
            warn("Open that address. REST is under /api and MCP at /mcp. Ctrl-C stops the server.")
            http.run([listener])


def _token() -> str:
    token = os.environ.get("RECALL_TOKEN", "").strip() or secrets.token_urlsafe(24)
    if not (token.isascii() and token.isprintable()):
        raise UsageError("RECALL_TOKEN must be printable ASCII, since it is sent in a header.")
    return token
