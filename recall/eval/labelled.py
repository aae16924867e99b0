"""Running a public data set, one temporary home for each haystack."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from recall import Hit, Recall
from recall.embed.cross_encoder import CrossEncoder
from recall.eval import packing, replicas
from recall.eval.cache import EmbeddingCache
from recall.eval.run import Ranking, Run, Settings
from recall.eval.suites import SUITES
from recall.eval.tasks import Haystack, Protocol, Question, evenly_spaced, turn_id
from recall.reports import Progress


def run_suite(
    suite: str, data: Path, settings: Settings, progress: Progress, remote: str | None = None
) -> Run:
    protocols = [_sampled(protocol, settings.limit) for protocol in SUITES[suite](data)]
    run = Run(suite, settings)
    with closing(EmbeddingCache()) as cache:
        reranker = CrossEncoder(cache.folder / "models")
        new_home = partial(Recall, load_model=cache.load, reranker=reranker, progress=progress)
        holding = partial(_holding, new_home, settings.model, remote)
        for protocol in protocols:
            total = sum(len(haystack.questions) for haystack in protocol.haystacks)
            for done, _ in enumerate(_answer_each(run, protocol, holding), 1):
                progress(f"Asking ({protocol.name})", done, total)
    return run


def _answer_each(
    run: Run, protocol: Protocol, holding: Callable[[Haystack], AbstractContextManager[Recall]]
) -> Iterator[Question]:
    views = [run.view(protocol.name, level, protocol.description) for level in protocol.levels]
    for haystack in protocol.haystacks:
        run.covers(haystack)
        with holding(haystack) as memory:
            run.check_ready(memory)
            for question in haystack.questions:
                for view in views:
                    if question.relevant[view.level]:
                        by_turn = view.level == "turn"
                        options = {"per_source": 0 if by_turn else 1}
                        run.ask(memory, view, question, partial(_ranking, by_turn=by_turn), options)
                        if by_turn:
                            view.packed.append(packing.shares(memory, question))
                yield question


@contextmanager
def _holding(
    new_home: Callable[[str], Recall], model: str | None, remote: str | None, haystack: Haystack
) -> Iterator[Recall]:
    with tempfile.TemporaryDirectory() as home, new_home(home) as memory:
        if model:
            memory.ingest(model=model)
        for item in haystack.items:
            item.add_to(memory)
        with replicas.searched(memory, remote) as searched:
            yield searched


def _ranking(hits: Sequence[Hit], by_turn: bool) -> Ranking:
    return list(dict.fromkeys(turn_id(it.source, it.turn) if by_turn else it.source for it in hits))


def _sampled(protocol: Protocol, limit: int | None) -> Protocol:
    ids = [question.id for haystack in protocol.haystacks for question in haystack.questions]
    kept = set(evenly_spaced(ids, limit))
    haystacks = (
        replace(haystack, questions=[it for it in haystack.questions if it.id in kept])
        for haystack in protocol.haystacks
    )
    return replace(protocol, haystacks=[it for it in haystacks if it.questions])
