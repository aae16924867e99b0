"""Posting JSON to an embedding endpoint: keys, time-outs and retries."""

import json
import os
import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import Any
from urllib import request
from urllib.parse import urlsplit

from recall.embed import one_line
from recall.errors import ModelUnavailableError, UsageError

FIRST_WAIT = 0.5  # seconds; it doubles with each attempt
LONGEST_WAIT = 60  # a server that asks for more is given up until the next sync
_LONGEST_ANSWER = 32 << 20  # a batch of 8,192 dimensions takes 6 MB
_TOO_LARGE = re.compile(
    r"too (large|long|many)|context (length|size)|max\w* .*(tokens|batch)"
    r"|tokens? limit|less than \d+ tokens",
    re.I,
)


@dataclass(frozen=True)
class Patience:
    timeout: float
    attempts: int


class TooLargeError(ModelUnavailableError):
    """The request holds too many texts, or too long a text."""


class _PassingError(ModelUnavailableError):
    """Worth another attempt, after `wait` seconds if the server said so."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


def check_url(url: str) -> None:
    """The error does not repeat the url, which may hold a secret."""
    if not re.fullmatch(
        r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~%:@-]*)?", url, re.I | re.A
    ):
        raise UsageError(
            "The endpoint's url must be like http://localhost:8080/v1, with no password or query."
        )


def key_variable(provider: str, url: str) -> str:
    """The provider's own key may be set for other programs, so it never travels in clear."""
    in_clear = urlsplit(url).scheme == "http" and not _is_local(url)
    return "RECALL_ENDPOINT_KEY" if in_clear else f"{provider.upper()}_API_KEY"


def post(url: str, body: object, key_variable: str, patience: Patience) -> Any:
    key = os.environ.get(key_variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ModelUnavailableError(f"{key_variable} holds characters that no key has")
    for attempt in range(patience.attempts - 1):
        try:
            return _post_once(url, body, key, key_variable, patience.timeout)
        except _PassingError as error:
            if error.wait > LONGEST_WAIT:
                raise
            time.sleep(max(FIRST_WAIT * 2**attempt * random.uniform(0.75, 1), error.wait))
    return _post_once(url, body, key, key_variable, patience.timeout)


def _post_once(url: str, body: object, key: str, key_variable: str, timeout: float) -> Any:
    headers = {"Content-Type": "application/json", "User-Agent": "recall"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    asked = request.Request(url, json.dumps(body).encode(), headers)
    try:
        with _opener(url).open(asked, timeout=timeout) as response:
            content = response.read(_LONGEST_ANSWER)
    except (OSError, HTTPException, ValueError, OverflowError) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            raise ModelUnavailableError(f"{url} did not answer within {timeout:g} s") from error
        # A dropped connection may pass. Where nothing listens, waiting only holds up the user.
        kind = _PassingError if isinstance(cause, ConnectionResetError) else ModelUnavailableError
        raise kind(f"{url} cannot be reached ({type(cause).__name__})") from error
    if response.status in (401, 403):  # such an answer may quote part of the key
        raise ModelUnavailableError(f"{url} answered {response.status}; check {key_variable}")
    if response.status != 200:
        text = content.decode(errors="replace")
        raise _refusal(
            url, response.status, response.headers, text.replace(key, "…") if key else text
        )
    try:
        return json.loads(content)
    except ValueError as error:
        raise ModelUnavailableError(f"{url} did not answer with JSON") from error


def _opener(url: str) -> request.OpenerDirector:
    """It follows no redirect, so neither the key nor the text goes to another address."""
    opener = request.OpenerDirector()
    if not _is_local(url):
        opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler())
    return opener


def _is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _refusal(url: str, status: int, headers: Message, text: str) -> ModelUnavailableError:
    reason = "a redirect, which is not followed" if 300 <= status < 400 else _reason(text)
    message = f"{url} answered {status}" + (f" ({reason})" if reason else "")
    # llama.cpp refuses a long text with 500.
    if status == 413 or (status in (400, 422, 500) and _TOO_LARGE.search(reason)):
        return TooLargeError(message)
    if (status in (408, 429) or status >= 500) and "insufficient_quota" not in text:
        return _PassingError(message, _asked_wait(headers))
    return ModelUnavailableError(message)


def _reason(text: str) -> str:
    with suppress(LookupError, TypeError, ValueError):
        error = json.loads(text)["error"]
        text = str(error["message"] if isinstance(error, dict) else error)
    return one_line(text)


def _asked_wait(headers: Message) -> float:
    with suppress(ValueError):
        return float(headers.get("retry-after-ms", "")) / 1000
    with suppress(ValueError):
        return float(headers.get("retry-after", ""))
    with suppress(ValueError):
        return parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    return 0
