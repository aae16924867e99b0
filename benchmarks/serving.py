"""`recall serve` on a large index: `python -m benchmarks.serving [overhead] [load]`.

The server is the shipped command, in a process of its own. The client is `http.client`, which adds
little time of its own.
"""

import itertools
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from benchmarks import corpora
from benchmarks.measuring import RECALL, Row, main, medians_ms
from recall import Recall

TURN = 10  # questions
CLIENTS = 16
LOAD_SECONDS = 60
NEW_HAYSTACKS = 25  # of about 50 chats each: more than can be embedded meanwhile

_open = ExitStack()
_questions = cache(corpora.questions)


class Client:
    """One connection, kept alive. Each search returns its hits' ids."""

    def __init__(self, url: str) -> None:
        address = urlsplit(url)
        self.connection = HTTPConnection(address.netloc, timeout=30)
        self.headers = {
            "Authorization": f"Bearer {parse_qs(address.query)['token'][0]}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
        }

    def rest(self, query: str) -> list[str]:
        return _ids(self._ask("GET", f"/api/search?{urlencode({'q': query})}"))

    def mcp(self, query: str) -> list[str]:
        """As the hosts that open with a handshake call it."""
        return self._call(query, {"MCP-Protocol-Version": "2025-11-25"}, {})

    def mcp_without_handshake(self, query: str) -> list[str]:
        version = "2026-07-28"
        headers = {
            "MCP-Protocol-Version": version,
            "Mcp-Method": "tools/call",
            "Mcp-Name": "search",
        }
        envelope = {
            "io.modelcontextprotocol/protocolVersion": version,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        return self._call(query, headers, {"_meta": envelope})

    def _call(self, query: str, headers: dict[str, str], extra: dict[str, Any]) -> list[str]:
        arguments = {"name": "search", "arguments": {"query": query, "top_k": 10}, **extra}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": arguments}
        reply = self._ask("POST", "/mcp", json.dumps(call).encode(), headers)
        return _ids(reply["result"]["structuredContent"])

    def _ask(
        self, method: str, path: str, body: bytes | None = None, headers: Any = ()
    ) -> dict[str, Any]:
        self.connection.request(method, path, body, self.headers | dict(headers))
        response = self.connection.getresponse()
        reply: dict[str, Any] = json.load(response)
        if response.status != 200:
            raise HTTPException(f"{response.status} {reply}")
        return reply


def overhead() -> Iterator[Row]:
    with _serving() as url, Recall(_large().home) as memory:
        client, questions = Client(url), _questions()
        ways: dict[str, Callable[[str], list[str]]] = {
            "REST": client.rest,
            "MCP": client.mcp,
            "MCP without a handshake": client.mcp_without_handshake,
        }
        for question in questions:
            expected = [hit.id for hit in memory.search(question)]
            if any(way(question) != expected for way in ways.values()):
                raise SystemExit(f"The server and Python disagree about {question!r}.")
        # In short turns, so that a change in the machine's load hits all alike.
        turns = [
            medians_ms([memory.search, *ways.values()], questions[start : start + TURN])
            for start in range(0, len(questions), TURN)
        ]
    python, *served = map(statistics.fmean, zip(*turns, strict=True))
    for name, ms in zip(ways, served, strict=True):
        detail = f"{ms:.3g} ms against {python:.3g} ms"
        yield Row(f"{name} search: times the Python call", ms / python, detail, at_most=2)


def load() -> Iterator[Row]:
    with _serving() as url, _ingesting() as ingest, ThreadPoolExecutor(CLIENTS) as pool:
        before, deadline = _large().status().drawers, time.monotonic() + LOAD_SECONDS
        runs = pool.map(lambda number: list(_ask_until(deadline, url, number)), range(CLIENTS))
        outcomes = list(itertools.chain.from_iterable(runs))
        if ingest.poll() is not None:
            raise SystemExit("The ingest ended before the clients did.")
        added = _large().status().drawers - before
    times = [it for it in outcomes if it is not None]
    slow = statistics.quantiles(times, n=100)[98]
    yield Row(
        f"{CLIENTS} clients for {LOAD_SECONDS} s during an ingest: share answered",
        len(times) / len(outcomes),
        f"{len(outcomes) - len(times)} errors in {len(outcomes)} searches, while {added} drawers"
        f" were added; median {statistics.median(times):.0f} ms, 99th percentile {slow:.0f} ms",
        at_least=1,
    )


def _ask_until(deadline: float, url: str, number: int) -> Iterator[float | None]:
    """Each search's time in ms, or None for an error. Half of the clients speak MCP."""
    client = Client(url)
    search = client.mcp if number % 2 else client.rest
    for question in itertools.cycle(_questions()[number::CLIENTS]):
        if (start := time.monotonic()) > deadline:
            return
        try:
            search(question)
            yield (time.monotonic() - start) * 1000
        except (OSError, HTTPException, KeyError, ValueError):
            client.connection.close()
            yield None


@cache
def _large() -> Recall:
    memory = _open.enter_context(corpora.temporary_home())
    corpora.fill_large(memory)
    memory.sync()
    return memory


@contextmanager
def _running(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    command: list[str | Path] = [*RECALL, *arguments, "--home", str(_large().home)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _serving() -> Iterator[str]:
    with _running("serve", "--port", "0") as server:
        yield next(iter(server.stdout or ())).strip()


@contextmanager
def _ingesting() -> Iterator[subprocess.Popen[str]]:
    """Chats that the index does not hold yet, as notes, so that all of them need vectors."""
    with tempfile.TemporaryDirectory() as folder:
        chats = corpora.haystacks("longmemeval", "longmemeval_s_dev.json.xz")[-NEW_HAYSTACKS:]
        for number, chat in enumerate(item for haystack in chats for item in haystack.items):
            text = "\n\n".join(turn.text for turn in chat.turns or ())
            Path(folder, f"{number}.md").write_text(text, encoding="utf-8")
        with _running("ingest", folder) as ingest:
            yield ingest


def _ids(results: dict[str, Any]) -> list[str]:
    return [hit["id"] for hit in results["results"]]


if __name__ == "__main__":
    with _open:
        main({"overhead": overhead, "load": load})
