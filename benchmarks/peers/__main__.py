"""`recall` beside its peers, in one run: `python -m benchmarks.peers [NAME...]`."""

import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from mcp import Client, StdioServerParameters

from benchmarks import corpora
from benchmarks.fusion_alone import FusionAlone
from benchmarks.measuring import RECALL, Row, cost, main, medians_ms
from benchmarks.peers import setups
from recall import Recall
from recall.embed import providers

Command = Sequence[str | Path]

_ROUNDS = 5


def small_vault() -> Iterator[Row]:
    """Ingest, the shell and MCP, on vault-logseq-docs."""
    with tempfile.TemporaryDirectory() as folder:
        scratch, queries = Path(folder), corpora.vault_questions("vault-logseq-docs")
        vault = shutil.copytree(corpora.vault("vault-logseq-docs"), scratch / "vault")
        theirs, ours = (
            setups.environment(scratch / "peer"),
            {**os.environ, "RECALL_HOME": str(scratch / "home")},
        )
        mempalace = setups.program("mempalace", "mempalace")

        keyword = cost([*RECALL, "ingest", vault, "--no-vectors", "--home", scratch / "keyword"])
        ingest = cost([*RECALL, "ingest", vault], ours)
        lance_python = setups.program("lancedb", "python")
        lance = cost(
            [
                lance_python,
                setups.LANCEDB_SCRIPT,
                "ingest",
                scratch / "lance",
                vault,
                setups.model_folder(),
            ],
            theirs,
        )
        cost([mempalace, "init", vault, "--yes", "--no-llm"], theirs)
        palace = cost([mempalace, "mine", vault], theirs)
        yield Row.speedup("Ingest, CPU time", "LanceDB script", ingest.cpu, lance.cpu, "s", 2)
        yield Row.speedup("Ingest, CPU time", "MemPalace", ingest.cpu, palace.cpu, "s", 4)
        fastest = min(lance.wall, palace.wall)
        yield Row.speedup(
            "Ingest until keyword search works",
            "the faster one's ingest",
            keyword.wall,
            fastest,
            "s",
            20,
        )

        our_shell, their_shell = medians_ms(
            [
                lambda it: _run([*RECALL, "search", it], ours),
                lambda it: _run([mempalace, "search", it], theirs),
            ],
            queries[:5],
        )
        yield Row.speedup("One search from the shell", "MemPalace", our_shell, their_shell, "ms", 3)

        servers: list[tuple[Command, dict[str, str], str, str]] = [
            ([*RECALL, "mcp"], ours, "search", "top_k"),
            ([setups.program("mempalace", "mempalace-mcp")], theirs, "mempalace_search", "limit"),
        ]
        sessions = np.array(
            [[asyncio.run(_session(*it, queries)) for it in servers] for _ in range(_ROUNDS)]
        )
        (first, warm), (their_first, their_warm) = np.median(sessions, axis=0)
        with_sdk, without = medians_ms(
            [
                lambda _: _run([sys.executable, "-c", "from mcp.server import MCPServer"], ours),
                lambda _: _run([sys.executable, "-c", ""], ours),
            ],
            [None],
            _ROUNDS,
        )
        yield Row.speedup("Warm search through MCP", "MemPalace", warm, their_warm, "ms", 10)
        yield Row.speedup(
            "MCP, from start to first result", "MemPalace", first, their_first, "ms", 1
        )
        yield Row.speedup(
            "The same, less the SDK's import",
            "MemPalace",
            first - with_sdk + without,
            their_first,
            "ms",
            2,
        )


def large_index() -> Iterator[Row]:
    """Search and size at 100,000 drawers. LanceDB is given our drawers and our vectors."""
    with corpora.temporary_home() as filled, tempfile.TemporaryDirectory() as folder:
        corpora.fill_large(filled)
        scratch, queries, texts = (
            Path(folder),
            corpora.questions(),
            list(corpora.model_inputs(filled).values()),
        )
        known = corpora.KnownQueries(corpora.default_model(), queries)
        (scratch / "texts.json").write_text(json.dumps([texts, queries]))
        np.save(scratch / "vectors.npy", corpora.default_model().embed(texts))
        np.save(scratch / "queries.npy", [known.embed_query(it) for it in queries])
        command: Command = [
            setups.program("lancedb", "python"),
            setups.LANCEDB_SCRIPT,
            "serve",
            scratch / "lance",
            scratch,
        ]
        with (
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
            ) as lance,
            Recall(filled.home, embedder=known) as memory,
        ):
            assert lance.stdin and lance.stdout  # noqa: PT018
            yield Row(
                "LanceDB's share of the exact top 10", float(lance.stdout.readline()), "IVF_HNSW_SQ"
            )
            rounds = []
            for _ in range(3):
                print(file=lance.stdin, flush=True)
                rounds.append(
                    [
                        float(lance.stdout.readline()),
                        *medians_ms([FusionAlone(memory.home, known), memory.search], queries, 1),
                    ]
                )
        theirs, same_work, whole = np.median(rounds, axis=0)
        yield Row.speedup(
            "Warm search at 100,000 drawers, the same work", "LanceDB", same_work, theirs, "ms", 2
        )
        yield Row.speedup(
            "Warm search at 100,000 drawers, our whole ranking", "LanceDB", whole, theirs, "ms", 1.5
        )

        our_text = sum(
            len(it.text.encode()) for source in filled.sources() for it in source.document.drawers
        )
        filled.close()
        our_size = (filled.home / "index.db").stat().st_size - our_text
        # Lance compresses its text, so all of its data files count as text, but for the vectors.
        their_size = _size(scratch / "lance/chunks.lance/_indices") + _size(scratch / "vectors.npy")
        yield Row(
            "Index size less the text, as a share of LanceDB's",
            our_size / their_size,
            f"{our_size / 1e6:.0f} MB against {their_size / 1e6:.0f} MB",
            at_most=0.5,
        )

        small = scratch / "small"
        _run(
            [
                *RECALL,
                "ingest",
                corpora.vault("vault-logseq-docs"),
                "--home",
                small,
                "--model",
                providers.DEFAULT,
            ]
        )
        on_large, on_small = medians_ms(
            [
                lambda it: _run([*RECALL, "search", it, "--home", filled.home]),
                lambda it: _run([*RECALL, "search", it, "--home", small]),
            ],
            queries[:8],
        )
        yield Row(
            "One search from the shell at 100,000 drawers, times that on the small vault",
            on_large / on_small,
            f"{on_large:.0f} ms against {on_small:.0f} ms",
            at_most=1.3,
        )


def _run(command: Command, environment: Mapping[str, str] | None = None) -> None:
    subprocess.run(command, env=environment, check=True, capture_output=True)


async def _session(
    command: Command,
    environment: dict[str, str],
    tool: str,
    count: str,
    queries: list[str],
) -> tuple[float, float]:
    """Milliseconds from start to the first result, and the median for the other queries."""
    server = StdioServerParameters(
        command=str(command[0]), args=list(map(str, command[1:])), env=environment
    )
    marks = [time.perf_counter()]
    async with Client(server, mode="legacy") as client:
        for query in queries:
            reply = await client.call_tool(tool, {"query": query, count: 10})
            marks.append(time.perf_counter())
            if reply.is_error or ".md" not in str(reply.content):
                raise RuntimeError(f"{tool} found nothing: {reply.content}")
    first, *warm = np.diff(marks) * 1000
    return first, statistics.median(warm)


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


if __name__ == "__main__":
    main({it.__name__: it for it in (small_vault, large_index)})
