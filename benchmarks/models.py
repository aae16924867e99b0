"""What each choice of model gives and costs: `python -m benchmarks.models [NAME...]`."""

import re
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.measuring import Row, main
from recall import Recall
from recall.embed import Embedder, calibration, providers
from recall.eval.tasks import Haystack, Item, Question, evenly_spaced
from recall.types import Mode

CHOICES = {
    "default": providers.DEFAULT,
    "float32": f"{providers.DEFAULT}#float32",
    "multilingual": providers.MULTILINGUAL,
    "e5": "onnx:intfloat/e5-small-v2",
    "ngrams": "ngrams",
}
MODES: tuple[Mode, ...] = ("hybrid", "semantic")
ABSTRACTS, PAGES, QUESTIONS = 500, 500, 150


def measure(choice: str) -> Iterator[Row]:
    embedder = _fetched(CHOICES[choice])
    yield from _costs(choice, embedder)
    for items, question_sets in (_scifact(), _tldr(), _xquad()):
        with _indexed(embedder, items) as memory:
            for name, questions in question_sets.items():
                for mode in MODES:
                    yield Row(
                        f"{choice}: {name}, {mode}, MRR@10",
                        statistics.mean(_reciprocal_rank(memory, it, mode) for it in questions),
                        f"{len(questions)} questions, {len(items)} sources",
                    )


def int8_overlap() -> Iterator[Row]:
    """How far quantisation moves the default's nearest neighbours."""
    items, question_sets = _scifact()
    tops = []
    for choice in ("default", "float32"):
        embedder = _fetched(CHOICES[choice])
        queries = np.stack([embedder.embed_query(it.text) for it in question_sets["SciFact"]])
        cosines = queries @ embedder.embed([it.text for it in items]).T
        tops.append(np.argsort(cosines)[:, -10:])
    shared = statistics.mean(len({*ours} & {*exact}) for ours, exact in zip(*tops, strict=True))
    yield Row("Top 10 that int8 shares with float32", shared / 10, f"{len(items)} abstracts")


def _costs(choice: str, embedder: Embedder) -> Iterator[Row]:
    yield Row(f"{choice}: unrelated cosine", calibration.unrelated_cosine(embedder), "")
    texts = [item.text for item in _xquad()[0]]
    start = time.process_time()
    dimensions = embedder.embed(texts).shape[1]
    rate = len(texts) / (time.process_time() - start)
    yield Row(f"{choice}: paragraphs a CPU second", rate, f"{dimensions} dimensions")
    start = time.process_time()
    providers.load(embedder.name, corpora.CACHE / "models").embed_query("a first question")
    yield Row(f"{choice}: CPU seconds to load and ask once", time.process_time() - start, "")
    with tempfile.TemporaryDirectory() as folder:
        fresh = providers.load(embedder.name, Path(folder))
        fresh.embed_query("builds the graph, if there is one to build")
        built = sum(file.stat().st_size for file in Path(folder).glob("graph-*/*"))
    yield Row(f"{choice}: megabytes built in the home", built / 1e6, "besides the download")


def _fetched(name: str) -> Embedder:
    embedder = providers.load(name, corpora.CACHE / "models")
    embedder.fetch()
    return embedder


@contextmanager
def _indexed(embedder: Embedder, items: Sequence[Item]) -> Iterator[Recall]:
    with tempfile.TemporaryDirectory() as home, Recall(home, embedder=embedder) as memory:
        for item in items:
            item.add_to(memory)
        yield memory


def _reciprocal_rank(memory: Recall, question: Question, mode: Mode) -> float:
    hits = memory.search(question.text, 10, mode=mode, per_source=1)
    right = question.relevant["document"]
    return next((1 / rank for rank, hit in enumerate(hits, 1) if hit.source in right), 0)


Task = tuple[Sequence[Item], dict[str, list[Question]]]


@cache
def _scifact() -> Task:
    """The abstracts that a sample of the claims cite, among others."""
    whole = corpora.haystacks("beir", "scifact.tar.xz")[0]
    questions = evenly_spaced(whole.questions, QUESTIONS)
    cited = {source for it in questions for source in it.relevant["document"]}
    others = evenly_spaced([it for it in whole.items if it.id not in cited], ABSTRACTS - len(cited))
    return [*(it for it in whole.items if it.id in cited), *others], {"SciFact": questions}


@cache
def _tldr() -> Task:
    """A Korean page's summary asks for the English page."""
    vault = corpora.vault("vault-tldr")
    summaries = {}
    for page in sorted((vault / "pages.ko").glob("*/*.md")):
        name = page.relative_to(vault / "pages.ko").as_posix()
        summary = re.search(r"^> (.*[가-힣].*)", page.read_text("utf-8"), re.MULTILINE)
        # An alias's summary is only the name of another command.
        if summary and "별칭" not in summary[1] and (vault / "pages" / name).exists():
            summaries[name] = summary[1].replace('"', "")
    names = evenly_spaced(list(summaries), PAGES)
    items = [Item(name, (vault / "pages" / name).read_text("utf-8")) for name in names]
    asked = evenly_spaced(names, QUESTIONS)
    return items, {"tldr ko": [Question(it, summaries[it], {"document": {it: 1}}) for it in asked]}


@cache
def _xquad() -> Task:
    """The same questions in each language, against the English paragraphs."""
    sets: dict[str, Haystack] = {
        it.questions[0].type: it for it in corpora.haystacks("beir", "xquad.tar.xz")
    }
    english = sets["xquad-en"]
    asked = {it.id.partition("/")[2]: it for it in evenly_spaced(english.questions, QUESTIONS)}
    translations = defaultdict(list)
    for name, haystack in sets.items():
        for question in haystack.questions:
            if original := asked.get(question.id.partition("/")[2]):
                translations[name].append(replace(original, text=question.text))
    return english.items, translations


if __name__ == "__main__":
    main({it: partial(measure, it) for it in CHOICES} | {"int8_overlap": int8_overlap})
