"""Running a user's cases, and saying why one missed."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from recall import Hit, Recall, Results, UsageError
from recall.eval import casefile, replicas
from recall.eval.casefile import Case, CaseFile
from recall.eval.run import Ranking, Run, Settings
from recall.eval.tasks import Question, evenly_spaced
from recall.reports import Progress

LEVEL = "hit"
DESCRIPTION = "Each case's hits as a user sees them, with the default options."
_RIVALS = 3


def run_cases(
    own: Recall,
    path: Path | None,
    settings: Settings,
    progress: Progress,
    *,
    only: str | None,
    explain: bool,
    remote: str | None = None,
) -> Run:
    file = _select(casefile.load(path) if path else casefile.of_feedback(own), only, settings.limit)
    run = Run("cases", settings)
    view = run.view("cases", LEVEL, DESCRIPTION)
    run.covers(file.cases)
    with _index_for(file, own, settings.model, remote, progress) as memory:
        run.check_ready(memory)
        for done, case in enumerate(file.cases, 1):
            relevant = {LEVEL: dict.fromkeys(case.targets, 1)}
            question = Question(case.id, case.query, relevant, case.type, unanswerable=case.nothing)
            options: dict[str, Any] = {"top_k": case.top_k or settings.top_k, **case.filters}
            try:
                results = run.ask(memory, view, question, partial(_ranking, file, case), options)
            except UsageError as error:
                raise UsageError(f"{path or 'Feedback'}, case {case.id}: {error}") from None
            for fault in _faults(file, case, results):
                run.fail(f"Case {case.id} ({case.query!r}): {fault}.")
            if explain:
                run.explanation += _explanation(memory, file, case, options["top_k"], settings.deep)
            progress("Asking", done, len(file.cases))
    return run


def _explanation(
    memory: Recall, file: CaseFile, case: Case, top_k: int, deep: bool
) -> Iterator[str]:
    search = partial(memory.search, case.query, explain=True, deep=deep)
    results = search(top_k, **case.filters)
    for name in case.forbid:
        found = [_described(hit) for hit in results if file.forbids(name, hit)]
        yield f"{name}: forbidden, and {f'found: {found[0]}' if found else 'not found'}"
    if case.nothing:
        yield "Nothing matches well." if results.weak else f"It finds {_described(results[0])}"
    everything = max(1, memory.status().drawers)
    deeper = search(everything, per_source=0, **case.filters)
    for target in case.targets:
        first_in = partial(_first, file, case, target)
        if (rank := first_in(results)) is not None:
            yield f"{target}: found at rank {rank + 1}, {_described(results[rank])}"
        elif (rank := first_in(deeper)) is not None:
            yield f"{target}: outranked, at {rank + 1} of all drawers, {_described(deeper[rank])}"
            yield from (f"  by {_described(rival)}" for rival in deeper[: min(rank, _RIVALS)])
        elif first_in(search(everything, per_source=0)) is not None:
            yield f"{target}: filtered out by {dict(case.filters)}"
        else:
            yield f"{target}: {_why_absent(memory, file, case, target)}"


def _select(file: CaseFile, only: str | None, limit: int | None) -> CaseFile:
    if only is None:
        return replace(file, cases=evenly_spaced(file.cases, limit))
    if chosen := [case for case in file.cases if case.id == only]:
        return replace(file, cases=chosen)
    raise UsageError(f"There is no case with the id {only!r}.")


@contextmanager
def _index_for(
    file: CaseFile, own: Recall, model: str | None, remote: str | None, progress: Progress
) -> Iterator[Recall]:
    if file.folder is None:
        if model:
            raise UsageError("--model needs a folder to index; your own index has its model.")
        yield own
        return
    with tempfile.TemporaryDirectory() as home, Recall(home, progress=progress) as memory:
        memory.ingest(file.folder, model=model)
        with replicas.searched(memory, remote) as searched:
            yield searched


def _ranking(file: CaseFile, case: Case, hits: Sequence[Hit]) -> Ranking:
    """A target counts once; every other hit holds its place under its own id."""
    ranking: Ranking = []
    for hit in hits:
        target = file.target_of(case, hit)
        ranking.append(target if target and target not in ranking else hit.id)
    return ranking


def _faults(file: CaseFile, case: Case, results: Results) -> Iterator[str]:
    if case.filters:  # such as a room that does not exist, which would let any case pass
        yield from (note.rstrip(".") for note in results.notes if note.startswith("There is no"))
    for name in case.forbid:
        if any(file.forbids(name, hit) for hit in results):
            yield f"the forbidden {name} was found"
    if case.required:
        ranking = _ranking(file, case, results)
        yield from (f"{target} was not found" for target in case.targets if target not in ranking)
        if case.nothing and not results.weak:
            yield f"nothing should match, but {results[0].source} does"


def _first(file: CaseFile, case: Case, target: str, hits: Results) -> int | None:
    return next((at for at, hit in enumerate(hits) if file.target_of(case, hit) == target), None)


def _why_absent(memory: Recall, file: CaseFile, case: Case, target: str) -> str:
    sources = [
        it for it in replicas.sources(memory) if not case.expect or file.names(target, it.origin)
    ]
    if not sources:
        skipped = (it.reason for it in memory.status().skipped if file.names(target, it.path))
        return f"not indexed ({next(skipped, 'no source has this name')})"
    if not any(case.has_text(it.text) for source in sources for it in source.document.drawers):
        return f"not indexed (no drawer holds {case.text!r})"
    return "indexed, but it lacks a quoted phrase of the query"


def _described(hit: Hit) -> str:
    signals = ", ".join(f"{name} {value:.2f}" for name, value in (hit.explain or {}).items())
    return f"{hit.source}:{hit.line_start or hit.turn} with {hit.score:.2f} ({signals})"
