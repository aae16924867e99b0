"""A replica on PostgreSQL: `.ci/with-postgres python -m benchmarks.remote [NAME...]`.

Every search is made from an empty home, by a role that row-level security applies to.
"""

import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psycopg

from benchmarks import corpora, servers
from benchmarks.measuring import Row, main, medians_ms
from benchmarks.sql_recipe import SqlRecipe
from recall import Recall
from recall.eval import labelled
from recall.eval.run import Settings
from recall.eval.summary import summarize
from recall.reports import no_progress
from recall.text.context import model_input

SETTINGS = ("shared_buffers=1GB", "max_wal_size=4GB")
_BUSY = "SELECT active_time FROM pg_stat_database WHERE datname = current_database()"
_SIZE = "SELECT pg_database_size(current_database()) / 1e6::float"


def quality() -> Iterator[Row]:
    suites = {
        "SciFact": ("beir", "scifact.tar.xz", ["ndcg@10"]),
        "LoCoMo": ("locomo", "locomo_dev.json.xz", ["recall@10", "mrr@10"]),
    }
    with servers.running(1, *SETTINGS) as (server,):
        for name, (suite, file, metrics) in suites.items():
            local, remote = (
                summarize(
                    labelled.run_suite(suite, corpora.DATA / file, Settings(), no_progress, url)
                )
                for url in (None, server.url())
            )
            for metric in metrics:
                ours, theirs = remote["metrics"][metric], local["metrics"][metric]
                what, detail = f"{name} {metric}, gap to local", f"{ours} against {theirs}"
                yield Row(what, abs(ours - theirs), detail, at_most=0.01)


def one_server() -> Iterator[Row]:
    with _large() as filled, servers.running(1, *SETTINGS) as (server,):
        with tempfile.TemporaryDirectory() as folder:
            (note := Path(folder, "note.md")).write_text("The first wording.")
            filled.ingest(folder)
            first = _pushed(filled, server)
            size = server.run(_SIZE)[0][0]
            later = []
            for number in range(3):
                note.write_text(f"Another wording, number {number}.")
                later.append(_pushed(filled, server))
        second = statistics.median(later)
        yield Row.speedup("A second push, one note changed", "the first", second, first, "s", 50)
        yield Row("Size on the server, MB", size, f"{filled.status().drawers:,} drawers")

        truth = _Exact(filled)
        with psycopg.connect(server.url(), autocommit=True) as db, _reader(server) as reader:
            (usual := SqlRecipe(db)).fill(truth.texts, truth.vectors)
            embed = reader.indexer.models.load("").embed_query
            ours, theirs = medians_ms(
                [reader.search, lambda it: usual.search(it, embed(it))], corpora.questions()
            )
            yield Row.speedup("Warm search", "the usual SQL", ours, theirs, "ms", 2)
            yield from _filtered(reader, truth)


def shards() -> Iterator[Row]:
    queries = corpora.questions()
    with _large() as filled, ExitStack() as stack:
        sets = [stack.enter_context(servers.running(1 + count, *SETTINGS)) for count in (1, 2, 3)]
        pushes = [_pushed(filled, it[0], it[1:]) for it in sets]
        with ExitStack() as reading:
            readers = [reading.enter_context(_reader(it[0], it[1:])) for it in sets]
            times = medians_ms([it.search for it in readers], queries, rounds=2)
        time.sleep(2)  # a session reports its time as it ends
        for (_, *holders), push, ms in zip(sets, pushes, times, strict=True):
            busy = max(it.run(_BUSY)[0][0] for it in holders) / (2 * len(queries) + 2)
            size = max(it.run(_SIZE)[0][0] for it in holders)
            detail = f"busiest shard {busy:.1f} ms, largest {size:.0f} MB; first push {push:.0f} s"
            yield Row(f"Warm search, ms; shards: {len(holders)}", ms, detail)


class _Exact:
    """Every drawer's float vector, and its place."""

    def __init__(self, filled: Recall) -> None:
        drawers = [(it, drawer) for it in filled.sources() for drawer in it.document.drawers]
        self.texts = [
            model_input(source.document.title, it.heading, it.speaker, it.text)
            for source, it in drawers
        ]
        self.vectors = corpora.default_model().embed(self.texts)
        self.row_of = {(of.origin, it.heading, it.text): n for n, (of, it) in enumerate(drawers)}
        self.places = {
            "wing": np.array([source.wing for source, _ in drawers]),
            "room": np.array([source.room for source, _ in drawers]),
        }


def _filtered(reader: Recall, truth: _Exact) -> Iterator[Row]:
    """The room nearest to 1% of the drawers, the wing nearest to 25%, and no filter."""
    queries, embed = corpora.questions(), reader.indexer.models.load("").embed_query
    for column, wanted, target in (("room", 0.01, 0.95), ("wing", 0.25, None), ("", 1, None)):
        options: dict[str, Any] = {}
        allowed = np.ones(len(truth.texts), np.bool_)
        if column:
            names, counts = np.unique(truth.places[column], return_counts=True)
            options[column] = str(names[np.abs(counts / len(allowed) - wanted).argmin()])
            allowed = truth.places[column] == options[column]
        shared = full = 0
        for query in queries:
            cosines = truth.vectors @ embed(query)
            tenth = np.partition(cosines[allowed], -10)[-10]
            hits = reader.search(query, mode="semantic", per_source=0, **options)
            found = [truth.row_of[it.source, it.heading, it.text] for it in hits]
            shared += int(np.count_nonzero(cosines[found] >= tenth - 1e-6))
            full += len(hits) == len(reader.search(query, per_source=0, **options)) == 10
        what = f"With {allowed.mean():.1%} of the drawers allowed"
        (ms,) = medians_ms([_searching(reader, **options)], queries, rounds=1)
        yield Row(
            f"{what}: share of the exact top 10", shared / len(queries) / 10, f"{ms:.3g} ms", target
        )
        yield Row(f"{what}: share of pages that are full", full / len(queries), "", 1)


def _searching(reader: Recall, **options: Any) -> Any:
    return lambda query: reader.search(query, **options)


def _pushed(
    filled: Recall, server: servers.Server, holders: Sequence[servers.Server] = ()
) -> float:
    start = time.perf_counter()
    filled.push(server.url(), all=True, shards=[it.url() for it in holders])
    return time.perf_counter() - start


@contextmanager
def _large() -> Iterator[Recall]:
    with corpora.temporary_home() as filled:
        corpora.fill_large(filled)
        yield filled


@contextmanager
def _reader(server: servers.Server, holders: Sequence[servers.Server] = ()) -> Iterator[Recall]:
    """It has its queries' vectors ready."""
    for it in (server, *holders):
        it.add_role("reader")
        it.run("VACUUM")
    server.run("INSERT INTO recall.grants VALUES ('reader')")
    time.sleep(2)
    for it in holders:
        it.run("SELECT pg_stat_reset()")
    known = corpora.KnownQueries(corpora.default_model(), corpora.questions())
    with (
        tempfile.TemporaryDirectory() as home,
        Recall(home, remote=server.url("reader"), embedder=known) as reader,
    ):
        yield reader


if __name__ == "__main__":
    main({it.__name__: it for it in (quality, one_server, shards)})
