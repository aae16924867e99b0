"""Speed and memory against the usual recipe: `python -m benchmarks.speed [NAME...]`."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import corpora, usual_recipe
from benchmarks.fusion_alone import FusionAlone
from benchmarks.measuring import RECALL, Row, cost, main, medians_ms
from recall import Recall


def search() -> Iterator[Row]:
    with corpora.temporary_home() as filled:
        corpora.fill_large(filled)
        inputs, queries = corpora.model_inputs(filled), corpora.questions()
        texts = list(inputs.values())
        vectors = corpora.default_model().embed(texts)
        known = corpora.KnownQueries(corpora.default_model(), queries)
        usual = usual_recipe.UsualRecipe(filled.home / "usual.db", texts, vectors)
        with Recall(filled.home, embedder=known) as memory:
            ours, theirs = medians_ms(
                [memory.search, lambda it: usual.search(it, known.embed_query(it))], queries
            )
            what = f"Warm search at {filled.status().drawers:,} drawers"
            yield Row.speedup(what, "the baseline", ours, theirs, "ms", 10)

            whole, plain = medians_ms(
                [filled.search, FusionAlone(filled.home, corpora.default_model())], queries
            )
            yield Row(
                "The same with the query's embedding, times that with RRF alone",
                whole / plain,
                f"{whole:.2f} ms against {plain:.2f} ms",
                at_most=1.5,
            )

            row_of, shared = {key: row for row, key in enumerate(inputs)}, 0
            for query in queries:
                cosines = vectors @ known.embed_query(query)
                tenth = np.partition(cosines, -10)[-10]
                hits = memory.search(query, mode="semantic", per_source=0)
                shared += sum(
                    cosines[row_of[it.source, it.heading, it.text]] >= tenth - 1e-6 for it in hits
                )
            yield Row(
                "Share of an exact scan's top 10",
                shared / len(queries) / 10,
                f"{len(queries)} questions",
                at_least=0.98,
            )


def ingest() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home, Recall(home) as memory:
        corpora.default_model().fetch()
        ours = cost([*RECALL, "ingest", corpora.vault("vault-logseq-docs"), "--home", home])
        texts = list(corpora.model_inputs(memory).values())
        for number, (baseline, ordered, target) in enumerate(
            [
                ("the baseline", texts, 3),
                ("one that sorts its batches by length", sorted(texts, key=len), None),
            ]
        ):
            start = time.process_time()
            usual_recipe.UsualRecipe(
                Path(home, f"{number}.db"), ordered, usual_recipe.embed(ordered)
            )
            theirs = time.process_time() - start
            yield Row.speedup(
                "Ingest of vault-logseq-docs, CPU time", baseline, ours.cpu, theirs, "s", target
            )
    yield Row("Peak memory of that ingest, MB", ours.megabytes, "", at_most=400)


def ingest_large() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home:
        used = cost([*RECALL, "ingest", corpora.vault("vault-tldr"), "--home", home])
        detail = f"{used.cpu:.0f} s of CPU, with {Recall(home).status().model}"
    yield Row("Peak memory of an ingest of vault-tldr, MB", used.megabytes, detail, at_most=600)


def ingest_again() -> Iterator[Row]:
    def bare_walk(root: Path) -> None:
        for folder, _, names in os.walk(root):
            for name in names:
                os.stat(os.path.join(folder, name))

    folder = corpora.vault("vault-tldr")
    with tempfile.TemporaryDirectory() as home, Recall(home) as memory:
        memory.ingest(folder, vectors=False)
        ours, bare = medians_ms(
            [lambda it: memory.ingest(it, vectors=False), bare_walk], [folder], rounds=5
        )
    yield Row(
        "Ingest of an unchanged vault-tldr, times a bare walk and stat",
        ours / bare,
        f"{ours:.0f} ms against {bare:.0f} ms",
        at_most=5,
    )


if __name__ == "__main__":
    main({it.__name__: it for it in (search, ingest, ingest_large, ingest_again)})
