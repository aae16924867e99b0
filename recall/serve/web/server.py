"""Listening: the socket, the address to print, and the HTTP server."""

import errno
import os
import socket
from urllib.parse import urlencode

import uvicorn
from starlette.types import ASGIApp

from recall.errors import RecallError, UsageError
from recall.serve.web.guard import MAX_URL_BYTES, Guard

_HEADER_BYTES = 64 * 1024
_EXIT_SECONDS = 3


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise UsageError(f"--host {host!r} is not an address of this machine.") from None
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        way_out = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port (0 picks a free one)"
        raise RecallError(
            f"Cannot listen on {host} port {port}: {os.strerror(error.errno or 0)};"
            f" choose another {way_out}."
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket, token: str) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?{urlencode({'token': token})}"


def create_http_server(app: ASGIApp, host: str, token: str) -> uvicorn.Server:
    config = uvicorn.Config(
        Guard(app, token, host),
        interface="asgi3",
        http="h11",  # httptools is quicker, but puts no limit on headers
        h11_max_incomplete_event_size=MAX_URL_BYTES + _HEADER_BYTES,
        ws="none",
        access_log=False,  # URLs hold queries, and the first holds the token
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_EXIT_SECONDS,
    )
    return uvicorn.Server(config)
