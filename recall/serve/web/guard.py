"""Who may ask: the checks that every request passes before it reaches a route.

A browser cannot put a header on a page load, so a cookie has to open the page. But a cookie goes to
every port of its host, so it holds only a pass for the page's own files, which are the same for
everyone. All data needs the token, and the page keeps that where only its own origin can read it.
"""

import hmac
import ipaddress
import json
import socket
from dataclasses import dataclass
from urllib.parse import unquote_to_bytes, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Room for the longest query in a script that takes twelve bytes a character once it is escaped.
MAX_URL_BYTES = 256 * 1024
MAX_BODY_BYTES = 4 * 1024 * 1024

_PASS_SECONDS = 365 * 24 * 3600
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        b" connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-store"),  # or what was forgotten would live on in the browser's cache
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-dns-prefetch-control", b"off"),
]


def refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    """In ASCII, since `detail` may quote input that is not valid Unicode."""
    return Response(json.dumps({"detail": detail}), status, headers, "application/json")


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    token: str
    host: str  # that the server listens on

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        has_token = self._is_token(_take_token(request))
        headers = _HEADERS
        if has_token and scope["path"] == "/":
            headers = [*headers, (b"set-cookie", self._cookie(request).encode())]

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *headers]
            await send(message)

        await (self._refusal(request, has_token) or self.app)(scope, receive, send_with_headers)

    def _refusal(self, request: HTTPConnection, has_token: bool) -> Response | None:
        host, path = request.headers.get("host", "").lower(), request.scope["path"]
        if not self._answers_to(host):
            return refusal(403, f"This server does not answer to the Host {host!r}.")
        if request.headers.get("origin", "").lower() not in ("", f"http://{host}"):
            return refusal(403, "The Origin is another site, which may not use this server.")
        if len(request.scope["query_string"]) > MAX_URL_BYTES:
            return refusal(414, f"The URL is longer than {MAX_URL_BYTES} bytes.")
        # The application also counts, for a body of undeclared length.
        if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, f"The body is larger than {MAX_BODY_BYTES} bytes.")
        is_page = path == "/" or path.startswith("/static/")
        if has_token or path == "/health" or (is_page and self._has_pass(request)):
            return None
        return refusal(
            401,
            "The token is missing or wrong. Open the URL that `recall serve` printed,"
            " or send its token as `Authorization: Bearer TOKEN`.",
            {"www-authenticate": "Bearer"},
        )

    def _answers_to(self, authority: str) -> bool:
        """Any other name may be a stranger's, pointed at this machine by DNS rebinding."""
        try:
            name = urlsplit(f"//{authority}").hostname or ""
        except ValueError:
            return False
        if is_loopback(name) or is_loopback(self.host):
            return is_loopback(name)
        machine = socket.gethostname().lower()
        return bool(_address(name)) or name in (self.host.lower(), machine, f"{machine}.local")

    def _is_token(self, offered: bytes) -> bool:
        return hmac.compare_digest(offered, self.token.encode())

    def _has_pass(self, request: HTTPConnection) -> bool:
        name, value = self._pass(request)
        return hmac.compare_digest(request.cookies.get(name, "").encode(), value.encode())

    def _cookie(self, request: HTTPConnection) -> str:
        name, value = self._pass(request)
        return f"{name}={value}; Max-Age={_PASS_SECONDS}; Path=/; HttpOnly; SameSite=Strict"

    def _pass(self, request: HTTPConnection) -> tuple[str, str]:
        """Named after the port, so that two servers do not overwrite each other's."""
        digest = hmac.digest(self.token.encode(), b"page", "sha256")
        return f"recall-{request.scope['server'][1]}", digest.hex()


def _take_token(request: HTTPConnection) -> bytes:
    """From the header or the URL. It is taken out of the URL, so that no route can echo it."""
    token, others = b"", []
    for pair in request.scope["query_string"].split(b"&"):
        if pair.startswith(b"token="):
            token = unquote_to_bytes(pair.removeprefix(b"token="))
        else:
            others.append(pair)
    request.scope["query_string"] = b"&".join(others)
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    return credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else token


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
